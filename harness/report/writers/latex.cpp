#include "harness/report/writers/latex.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/embedded.hpp"
#include "backends/support/text.hpp"
#include "harness/report/writers/latex_text.hpp"

namespace triptych {
namespace {

std::string itemize(const std::string& lead, const std::vector<std::string>& items) {
  std::string text =
      escape_latex(lead) + "\\nopagebreak\n\\begin{itemize}\\setlength{\\itemsep}{0pt}\n";
  for (const std::string& item : items) text += "  \\item " + item + "\n";
  return text + "\\end{itemize}\n";
}

struct Latex {
  std::string operator()(const Heading& heading) const {
    if (heading.level > 1) return "\\section{" + escape_latex(heading.text) + "}\n";
    return "{\\LARGE\\bfseries " + escape_latex(heading.text) + "\\par}\n";
  }

  std::string operator()(const Contents& /*contents*/) const {
    return "{\\setlength{\\parskip}{-0.6em}\\tableofcontents}\n\\bigskip\n";
  }

  std::string operator()(const Paragraph& paragraph) const {
    return escape_latex(paragraph.text) + "\n";
  }

  std::string operator()(List list) const {
    std::ranges::transform(list.items, list.items.begin(), escape_latex);
    return itemize(list.lead, list.items);
  }

  std::string operator()(const Table& table) const {
    return "\\input{tables/" + table.name + "}\n";
  }

  std::string operator()(const Verdicts& block) const {
    std::vector<std::string> items;
    for (const Verdict& verdict : block.verdicts) {
      items.push_back(fmt::format("{} \\textbf{{{}}}: {}.", escape_latex(verdict.heading()),
                                  block.ruling(verdict), escape_latex(verdict.evidence)));
    }
    return itemize(block.lead, items);
  }

  std::string operator()(const Drawing& drawing) const {
    return "\\drawing{figures/" + drawing.name + ".pdf}\n";
  }
};

}  // namespace

std::string to_latex(const Drawing& drawing) {
  const Caption& caption = drawing.caption;
  const std::string text = escape_latex(caption.heading() + ". " + caption.notes());
  return with_its_macros(fmt::format(fmt::runtime(embedded_file("plots/templates/figure.tex")),
                                     fmt::arg("name", drawing.name), fmt::arg("caption", text)));
}

std::string to_latex(const Document& document) {
  std::string body = "\\begin{document}\n\n";
  for (const Block& block : document) body += std::visit(Latex{}, block) + "\n";
  body += "\\end{document}\n";
  return std::string(embedded_file("plots/templates/preamble.tex")) + with_its_macros(body);
}

}  // namespace triptych
