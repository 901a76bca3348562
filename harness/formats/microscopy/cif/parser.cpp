#include "harness/formats/microscopy/cif/parser.hpp"

#include <gemmi/cif.hpp>

namespace triptych {

namespace cif = gemmi::cif;

std::vector<CifTable> parse_cif(const std::string& text, const std::string& source) {
  cif::Document document = cif::read_memory(text.data(), text.size(), source.c_str());
  std::vector<CifTable> tables;
  for (cif::Block& block : document.blocks) {
    // These stand for no name, in one version of gemmi or another.
    const std::string name = block.name == "#" || block.name == " " ? "" : block.name;
    CifTable singles{name, {}, {}, false};
    for (cif::Item& item : block.items) {
      if (item.type == cif::ItemType::Loop) {
        tables.push_back({name, item.loop.tags, std::move(item.loop.values)});
      } else if (item.type == cif::ItemType::Pair) {
        singles.tags.push_back(item.pair[0]);
        singles.values.push_back(item.pair[1]);
      }
    }
    if (!singles.tags.empty()) tables.push_back(std::move(singles));
  }
  return tables;
}

std::string unquoted_cif(const std::string& value) {
  return cif::as_string(value);
}

}  // namespace triptych
