#include "harness/report/writers/html.hpp"

#include <fmt/core.h>

#include "backends/embedded.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

std::string escape_html(const std::string& plain) {
  std::string text = replace_all(printable(plain), "&", "&amp;");
  text = replace_all(text, "<", "&lt;");
  text = replace_all(text, ">", "&gt;");
  return replace_all(text, "\"", "&quot;");
}

// As an image, an SVG keeps its identifiers to itself, and no script in it can run. A srcset
// would end the URL at a space.
std::string data_url(const std::string& svg) {
  std::string url = "data:image/svg+xml,";
  for (const unsigned char byte : svg) {
    const bool plain = byte > ' ' && byte <= '~' && !contains(std::string_view("%#&\"<>"), byte);
    url += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return url;
}

// Brief text stays on one line, and longer text keeps a width that can be read on a phone.
const char* cell_class(const std::string& text, bool is_number) {
  constexpr std::size_t kBriefLength = 24;
  if (is_number) return "number";
  return text.size() <= kBriefLength ? "brief" : "prose";
}

std::string html_row(const Cells& cells, const char* tag, std::size_t text_columns) {
  std::string html = "<tr>";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    html += fmt::format("<{0} class=\"{1}\">{2}</{0}>", tag,
                        cell_class(cells[i], i >= text_columns), escape_html(cells[i]));
  }
  return html + "</tr>\n";
}

std::string html_caption(const std::string& title, const std::string& detail) {
  return fmt::format("<figcaption><b>{}</b> {}</figcaption>", escape_html(title),
                     escape_html(detail));
}

class Html {
 public:
  explicit Html(Path figures) : figures_(std::move(figures)) {}

  void operator()(const Heading& heading) {
    if (heading.level == 1) {
      title_ = escape_html(heading.text);
      body_ += fmt::format("<h1>{}</h1>\n", title_);
      return;
    }
    body_ += fmt::format("<h2 id=\"s{}\">{}</h2>\n", ++sections_, escape_html(heading.text));
  }

  void operator()(const Contents& contents) {
    body_ += "<nav id=\"contents\"><p>Contents</p><ul>\n";
    for (std::size_t i = 0; i < contents.titles.size(); ++i) {
      body_ +=
          fmt::format("<li><a href=\"#s{}\">{}</a></li>\n", i + 1, escape_html(contents.titles[i]));
    }
    body_ += "</ul></nav>\n";
  }

  void operator()(const Paragraph& paragraph) {
    body_ += "<p>" + escape_html(paragraph.text) + "</p>\n";
  }

  void operator()(const List& list) {
    body_ += "<p>" + escape_html(list.lead) + "</p>\n<ul>\n";
    for (const std::string& item : list.items) body_ += "<li>" + escape_html(item) + "</li>\n";
    body_ += "</ul>\n";
  }

  void operator()(const Table& table) {
    body_ += fmt::format("<figure>\n{}\n<div class=\"scroller\"><table>\n<thead>{}</thead>\n",
                         html_caption(table.title, table.detail),
                         html_row(table.rows.front(), "th", table.text_columns));
    for (std::size_t i = 1; i < table.rows.size(); ++i) {
      body_ += html_row(table.rows[i], "td", table.text_columns);
    }
    body_ += "</table></div>\n</figure>\n";
  }

  void operator()(const Verdicts& block) {
    body_ += "<p>" + escape_html(block.lead) + "</p>\n";
    for (const Verdict& verdict : block.verdicts) {
      body_ += fmt::format("<p class=\"verdict {}\">{}<br><b>{}</b>: {}.</p>\n",
                           replace_all(to_string(verdict.outcome), " ", "-"),
                           escape_html(verdict.heading()), block.ruling(verdict),
                           escape_html(verdict.evidence));
    }
  }

  // A phone gets the figure for a column. report.css has the same width.
  void operator()(const Drawing& drawing) {
    const Caption& caption = drawing.caption;
    body_ += fmt::format(
        "<figure class=\"drawing\">{}<picture>\n"
        "<source media=\"(max-width: 36rem)\" srcset=\"{}\">\n"
        "<img alt=\"{}\" src=\"{}\">\n</picture></figure>\n",
        html_caption(caption.heading(), caption.notes()), image_url(drawing, FigureSize::column),
        escape_html(caption.title), image_url(drawing, FigureSize::page));
  }

  [[nodiscard]] std::string page() const {
    return fmt::format(fmt::runtime(embedded_file("plots/templates/report.html")),
                       fmt::arg("title", title_), fmt::arg("body", body_),
                       fmt::arg("style", embedded_file("plots/templates/report.css")),
                       fmt::arg("script", embedded_file("plots/templates/report.js")));
  }

 private:
  [[nodiscard]] std::string image_url(const Drawing& drawing, FigureSize size) const {
    return data_url(read_file(folder_of_size(figures_, size) / (drawing.name + ".svg")));
  }

  Path figures_;
  std::string title_;
  std::string body_;
  int sections_ = 0;
};

}  // namespace

std::string to_html(const Document& document, const Path& figures) {
  Html html(figures);
  for (const Block& block : document) std::visit(html, block);
  return html.page();
}

}  // namespace triptych
