#include <fmt/core.h>

#include "backends/error.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"
#include "harness/report/markdown.hpp"

namespace triptych {
namespace {

struct Listing {
  DeviceInfo info;
  std::string why_not;  // empty where it can run
};

// Calls `look`, and turns an obstacle into the listing's reason.
void survey(Listing& listing, const std::function<void()>& look) {
  try {
    look();
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::bad_input) throw;
    listing.why_not = error.what();
  }
}

std::vector<Listing> list_devices() {
  std::vector<Listing> listings;
  for (const Backend backend : kBackends) {
    int count = 0;
    Listing absent{.info = {.backend = backend}, .why_not = "it finds no device"};
    survey(absent, [&] { count = count_devices(backend); });
    if (count == 0) listings.push_back(absent);
    for (int index = 0; index < count; ++index) {
      Listing& listing =
          listings.emplace_back(Listing{.info = {.backend = backend, .index = index}});
      survey(listing, [&] { listing.info = open_device(backend, index)->info(); });
    }
  }
  return listings;
}

Json to_json(const Listing& listing) {
  const DeviceInfo& info = listing.info;
  Json json{{"backend", to_string(info.backend)}, {"available", listing.why_not.empty()}};
  if (!listing.why_not.empty()) {
    json["reason"] = listing.why_not;
    return json;
  }
  json.update({{"device", info.index},
               {"name", info.name},
               {"driver", info.driver},
               {"memory_bytes", info.memory_bytes},
               {"software", info.software}});
  return json;
}

int devices(const Request& request) {
  Json json = Json::array();
  std::vector<Cells> rows{{"backend", "device", "name", "memory", "driver"}};
  std::string absences;
  for (const Listing& listing : list_devices()) {
    const DeviceInfo& info = listing.info;
    json.push_back(to_json(listing));
    if (listing.why_not.empty()) {
      rows.push_back({to_string(info.backend), std::to_string(info.index), info.name,
                      info.memory_bytes > 0 ? format_bytes(info.memory_bytes) : "", info.driver});
    } else {
      absences += fmt::format("\n{} cannot run: {}.\n", to_string(info.backend), listing.why_not);
    }
  }
  if (request.has("json")) {
    print_json(json);
  } else {
    fmt::print("{}{}", plain_table(rows), absences);
  }
  return kExitDone;
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .summary = "Show what can run here, and why the rest cannot",
          .flags = {json_flag()},
          .run = devices};
}

}  // namespace triptych
