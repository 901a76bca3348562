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

// As an image, an SVG keeps its identifiers to itself, and no script in it can run.
std::string data_url(const std::string& svg) {
  std::string url = "data:image/svg+xml,";
  for (const unsigned char byte : svg) {
    const bool plain = byte >= ' ' && byte <= '~' && !contains(std::string_view("%#&\"<>"), byte);
    url += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return url;
}

std::string html_row(const Cells& cells, const char* tag, std::size_t text_columns) {
  std::string html = "<tr>";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    html += fmt::format("<{0}{1}>{2}</{0}>", tag, i < text_columns ? "" : " class=\"number\"",
                        escape_html(cells[i]));
  }
  return html + "</tr>\n";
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
    ++sections_;
    contents_ +=
        fmt::format("<li><a href=\"#s{}\">{}</a></li>\n", sections_, escape_html(heading.text));
    body_ += fmt::format("<h2 id=\"s{}\">{}</h2>\n", sections_, escape_html(heading.text));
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
    body_ +=
        fmt::format("<figure>\n<figcaption><b>{}</b> {}</figcaption>\n<table>\n<thead>{}</thead>\n",
                    escape_html(table.title), escape_html(table.detail),
                    html_row(table.rows.front(), "th", table.text_columns));
    for (std::size_t i = 1; i < table.rows.size(); ++i) {
      body_ += html_row(table.rows[i], "td", table.text_columns);
    }
    body_ += "</table>\n</figure>\n";
  }

  void operator()(const Verdicts& block) {
    body_ += "<p>" + escape_html(block.lead) + "</p>\n";
    for (const Verdict& verdict : block.verdicts) {
      body_ +=
          fmt::format("<p class=\"verdict {}\">{}<br><b>{}</b>: {}.</p>\n",
                      replace_all(to_string(verdict.outcome), " ", "-"), escape_html(verdict.claim),
                      block.ruling(verdict), escape_html(verdict.evidence));
    }
  }

  void operator()(const Drawing& drawing) {
    body_ +=
        fmt::format("<figure><img alt=\"{}\" src=\"{}\"></figure>\n", escape_html(drawing.title),
                    data_url(read_file(figures_ / (drawing.name + ".svg"))));
  }

  [[nodiscard]] std::string page() const {
    return fmt::format(fmt::runtime(embedded_file("plots/templates/report.html")),
                       fmt::arg("title", title_), fmt::arg("contents", contents_),
                       fmt::arg("body", body_),
                       fmt::arg("style", embedded_file("plots/templates/report.css")));
  }

 private:
  Path figures_;
  std::string title_;
  std::string contents_;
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
