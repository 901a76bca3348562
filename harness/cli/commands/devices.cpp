#include <fmt/core.h>

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"
#include "harness/report/sections/ceilings.hpp"
#include "harness/report/writers/markdown.hpp"

namespace triptych {
namespace {

struct Listing {
  DeviceInfo info;
  std::string why_not;  // empty where it can run
  Amounts ceilings;
  std::optional<Clocks> clocks;  // just after the probes
};

// Calls `look`, and records any error but bad input as the reason why the device cannot run.
void survey(Listing& listing, const std::function<void()>& look) {
  try {
    look();
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::bad_input) throw;
    listing.why_not = error.what();
  }
}

void examine(Listing& listing, bool measure) {
  const auto device = open_device(listing.info.backend, listing.info.index);
  listing.info = device->info();
  if (!measure) return;
  listing.ceilings = device->measure_ceilings();
  listing.clocks = device->read_clocks();
}

std::vector<Listing> list_devices(bool measure) {
  std::vector<Listing> listings;
  for (const Backend backend : kBackends) {
    int count = 0;
    Listing absent{.info = {.backend = backend}, .why_not = "it finds no device"};
    survey(absent, [&] { count = count_devices(backend); });
    if (count == 0) listings.push_back(absent);
    for (int index = 0; index < count; ++index) {
      Listing& listing =
          listings.emplace_back(Listing{.info = {.backend = backend, .index = index}});
      survey(listing, [&] { examine(listing, measure); });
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
  for (const auto& [resource, rate] : listing.ceilings) json[names_of(resource).key] = rate;
  if (listing.clocks) {
    json.update({{"core_mhz", listing.clocks->core_mhz},
                 {"memory_mhz", listing.clocks->memory_mhz},
                 {"throttled", listing.clocks->reasons()}});
  }
  return json;
}

std::string describe_ceilings(const std::vector<Listing>& listings) {
  std::vector<NamedCeilings> devices;
  std::string clocks;
  for (const Listing& listing : listings) {
    if (listing.ceilings.empty()) continue;
    const std::string name =
        fmt::format("{} {}", to_string(listing.info.backend), listing.info.index);
    devices.push_back({name, listing.ceilings});
    if (!listing.clocks) continue;
    const std::string reasons = listing.clocks->reasons();
    clocks += fmt::format("{} ran at {} MHz, its memory at {} MHz, {}.\n", name,
                          listing.clocks->core_mhz, listing.clocks->memory_mhz,
                          reasons.empty() ? "unthrottled" : "throttled by " + reasons);
  }
  if (devices.empty()) return "";
  return "\n" + join({plain_table(ceilings_table(devices).rows), clocks}, "\n");
}

int devices(const Request& request) {
  if (request.has("out"))
    request.runner().start_run(request.flags.text("out"), request.command_line());
  const std::vector<Listing> listings = list_devices(request.has("measure"));
  Json json = Json::array();
  std::vector<Cells> rows{{"backend", "device", "name", "memory", "driver"}};
  std::string remarks;
  for (const Listing& listing : listings) {
    const DeviceInfo& info = listing.info;
    json.push_back(to_json(listing));
    if (listing.why_not.empty()) {
      rows.push_back({to_string(info.backend), std::to_string(info.index), info.name,
                      info.memory_bytes > 0 ? format_bytes(info.memory_bytes) : "", info.driver});
      if (info.software)
        remarks += fmt::format("\ngl {} is a software renderer, and no GPU.\n", info.index);
    } else {
      remarks += fmt::format("\n{} cannot run: {}.\n", to_string(info.backend), listing.why_not);
    }
  }
  if (request.has("json")) {
    print_json(json);
  } else {
    fmt::print("{}{}{}", plain_table(rows), describe_ceilings(listings), remarks);
  }
  return kExitDone;
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .summary = "Show what can run here, and why the rest cannot",
          .flags = {{"measure", "",
                     "Also measure their bandwidths, and rates of FMA and texture fetches"},
                    {"out", "DIR",
                     "Also record this machine and build there, as a run with no cases yet"},
                    json_flag()},
          .run = devices};
}

}  // namespace triptych
