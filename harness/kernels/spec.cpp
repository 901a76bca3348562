#include "harness/kernels/spec.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMaxDefineValues = 1024;

bool has_only(const std::string& text, std::string_view marks) {
  return !text.empty() && std::ranges::all_of(text, [&](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains(marks, letter);
  });
}

// What follows "triptych:" in a comment that is a line of its own, or nothing for any other line.
std::string keys_in_line(const std::string& line) {
  constexpr std::string_view kMark = "triptych:";
  std::string comment = trim(line);
  if (!comment.starts_with("//") && !comment.starts_with("/*")) return "";
  if (comment.ends_with("*/")) comment.resize(comment.size() - 2);
  comment.erase(0, comment.find_first_not_of("/* \t"));
  const bool is_meant = comment.starts_with(kMark) ||
                        (to_lower(comment).starts_with(kMark) && contains(comment, '='));
  return is_meant ? comment.substr(kMark.size()) : "";
}

// As TOML, with each key in its own line so that errors can name that.
TomlSection keys_in_comments(const std::string& source) {
  std::string toml;
  for (const std::string& line : split(source, '\n')) toml += keys_in_line(line) + '\n';
  return TomlSection::parse(toml);
}

// A value is one word, so that it is the same in a macro, a header, a cell and a label.
Define make_define(const std::string& name, const std::vector<std::string>& values,
                   const std::string& place) {
  const auto refusal = [&](const std::string& cause) { return bad_input(place + ": " + cause); };
  if (!is_identifier(name)) throw refusal("'" + name + "' is not a name for a macro");
  if (values.empty() || values.size() > kMaxDefineValues)
    throw refusal(fmt::format("{} takes from 1 to {} values", name, kMaxDefineValues));
  Define define{{name}, place};
  for (const std::string& value : values) {
    if (!has_only(value, "_.+-") || to_lower(value) == kTuned) {
      throw refusal(fmt::format(
          "'{}' cannot be a value of {}, which takes a number or one word other than {}", value,
          name, kTuned));
    }
    add_once(define.axis.values, value);
  }
  return define;
}

// Rows and labels have the name between spaces, and lists between commas.
std::string as_variant_name(std::string stem) {
  const auto is_separator = [](unsigned char letter) {
    return letter < 0x80 && !has_only(std::string(1, letter), "_.+-");
  };
  std::ranges::replace_if(stem, is_separator, '-');
  return stem;
}

void read_launch(TomlSection& section, const Path& file, LaunchSpec& launch) {
  launch.entry = section.text("entry", launch.entry);
  if (section.has("entry")) launch.place = place_in(file, section, "entry");
  const std::vector<Expression> threads = read_expressions(section, "threads", file);
  if (threads.size() > 3)
    throw bad_input(threads.front().place() + ": 'threads' has at most three sides");
  if (!threads.empty()) launch.threads = threads;
  for (const Expression& bytes : read_expressions(section, "shared_bytes", file))
    launch.shared_bytes = bytes;
}

// Adds what the section says to `spec` and `includes`. The keys of a launch serve as defaults for
// each of `launches`.
void read_keys(TomlSection& section, const Path& file, KernelSpec& spec,
               std::vector<Path>& includes) {
  for (LaunchSpec& launch : spec.launches) read_launch(section, file, launch);
  const LaunchSpec usual = spec.launches.front();
  if (section.has("launches")) spec.launches.clear();
  for (TomlSection& own : section.sections("launches")) {
    read_launch(own, file, spec.launches.emplace_back(usual));
    own.refuse_unread_keys();
  }
  for (const Define& define : read_defines(section, file)) spec.set_define(define);
  std::ranges::move(read_expressions(section, "where", file), std::back_inserter(spec.where));
  std::ranges::move(read_flags(section), std::back_inserter(spec.flags));
  std::ranges::move(read_includes(section, file), std::back_inserter(includes));
  std::ranges::move(section.texts("textures"), std::back_inserter(spec.textures));
  if (const std::vector<std::string> blocks = section.texts("block"); !blocks.empty())
    spec.blocks = blocks;
  spec.name = as_variant_name(section.text("name", spec.name));
  if (spec.name.empty()) throw section.error("name", "the name is empty");
  section.refuse_unread_keys();
}

void require_consistent(const KernelSpec& spec) {
  const std::string path = spec.source->path();
  for (const LaunchSpec& launch : spec.launches) {
    if (!spec.source->may_use(launch.entry) || !is_identifier(launch.entry)) {
      throw bad_input(
          fmt::format("{}: {} has no entry point '{}'", launch.place, path, launch.entry));
    }
    if (launch.shared_bytes && spec.backend() != Backend::cuda) {
      throw bad_input(launch.shared_bytes->place() + ": 'shared_bytes' is only for a .cu file");
    }
    if (!launch.threads.empty() && spec.backend() == Backend::cpu) {
      throw bad_input(launch.threads.front().place() +
                      ": a .cpp file is called once, and takes no 'threads'");
    }
  }
  for (const Define& define : spec.defines) {
    if (!spec.uses(define.axis.name))
      throw bad_input(fmt::format("{}: {} does not use {}", define.place, path, define.axis.name));
  }
  if (!spec.flags.empty() && spec.backend() == Backend::gl)
    throw bad_input(spec.place + ": a shader takes no 'flags'");
}

KernelSpec read_spec(const Path& source, TomlSection* section, const Path& file,
                     Definition& definition) {
  const std::string place =
      section != nullptr ? place_in(file, *section, "source") : source.string();
  KernelSpec spec{.name = as_variant_name(source.stem()), .place = place};
  std::vector<Path> includes;
  const auto open = [&] {
    spec.launches.push_back(
        {.entry = backend_of_source(source) == Backend::gl ? "main" : "kernel", .place = place});
    definition.source(source);
  };
  within(section != nullptr ? place : "`kernel`", open);
  within_file(source, [&] {
    TomlSection comments = keys_in_comments(definition.source(source));
    read_keys(comments, source, spec, includes);
  });
  if (section != nullptr) within_file(file, [&] { read_keys(*section, file, spec, includes); });
  spec.source = std::make_shared<KernelSource>(source, includes, definition);
  require_consistent(spec);
  return spec;
}

}  // namespace

void within_file(const Path& file, const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    const bool names_line = std::string_view(error.what()).starts_with("line ");
    throw Error(error.kind(), (names_line ? file.string() + ": " : "") + error.what());
  }
}

std::vector<Expression> KernelSpec::expressions() const {
  std::vector<Expression> all;
  for (const LaunchSpec& launch : launches) {
    all.insert(all.end(), launch.threads.begin(), launch.threads.end());
    if (launch.shared_bytes) all.push_back(*launch.shared_bytes);
  }
  all.insert(all.end(), where.begin(), where.end());
  return all;
}

bool KernelSpec::uses(const std::string& macro) const {
  const auto reads_it = [&](const Expression& expression) {
    return contains(expression.names(), macro);
  };
  return source->may_use(macro) || std::ranges::any_of(expressions(), reads_it);
}

void KernelSpec::set_define(const Define& define) {
  const auto known = std::ranges::find(defines, define.axis.name,
                                       [](const Define& each) { return each.axis.name; });
  (known != defines.end() ? *known : defines.emplace_back()) = define;
}

KernelSpec read_kernel(const Path& source, Definition& definition) {
  return read_spec(definition.shortened(source), nullptr, source, definition);
}

KernelSpec read_kernel(TomlSection& section, const Path& file, Definition& definition) {
  return read_spec(definition.shortened(file.parent_path() / section.text("source")), &section,
                   file, definition);
}

Define parse_define(const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos)
    throw bad_input(fmt::format("`define`: '{}' is not NAME=VALUES, as in UNROLL=1,2,4", text));
  const Parameter number{.name = "define"};
  std::vector<std::string> values;
  for (const std::string& item : split(text.substr(sign + 1), ',')) {
    const bool is_range = item.find(':') != std::string::npos;
    std::ranges::move(is_range ? parse_list(number, item) : std::vector{trim(item)},
                      std::back_inserter(values));
  }
  return make_define(trim(text.substr(0, sign)), values, "`define`");
}

std::vector<Define> read_defines(TomlSection& section, const Path& file) {
  std::vector<Define> defines;
  TomlSection table = section.section("defines");
  for (const std::string& name : table.keys())
    defines.push_back(make_define(name, table.literals(name), place_in(file, table, name)));
  return defines;
}

// A header that the compiler found by itself would be in neither the hash nor the run's copies.
std::vector<std::string> read_flags(TomlSection& section) {
  const std::vector<std::string> flags = split_words(join(section.texts("flags"), " "));
  for (const std::string& flag : flags) {
    if (flag.starts_with("-I") || flag.starts_with("-i") ||
        flag.find("include") != std::string::npos) {
      throw section.error("flags",
                          "in place of " + flag + ", list the folders of headers in 'includes'");
    }
  }
  return flags;
}

std::vector<Path> read_includes(TomlSection& section, const Path& file) {
  std::vector<Path> folders;
  for (const std::string& folder : section.texts("includes"))
    folders.push_back(file.parent_path() / folder);
  return folders;
}

std::vector<Expression> read_expressions(TomlSection& section, const std::string& key,
                                         const Path& file) {
  std::vector<Expression> expressions;
  for (const std::string& text : section.texts(key))
    expressions.emplace_back(text, place_in(file, section, key));
  return expressions;
}

std::string place_in(const Path& file, const TomlSection& section, const std::string& key) {
  return file.string() + ": " + section.place(key);
}

bool is_identifier(const std::string& text) {
  return has_only(text, "_") && std::isdigit(static_cast<unsigned char>(text.front())) == 0;
}

}  // namespace triptych
