#include "search/templates/mustache.hpp"

#include <absl/strings/ascii.h>

#include <span>
#include <utility>

#include "base/java_order.hpp"
#include "base/json_writer.hpp"
#include "base/number_text.hpp"
#include "base/pacing.hpp"
#include "index/mapping/source_value.hpp"
#include "search/templates/mustache_syntax.hpp"

namespace troupe {
namespace {

constexpr std::size_t longest_rendering = std::size_t{4} << 20;
/// A step is to visit a node or an item, or to look at a key: sections within sections multiply them.
constexpr std::size_t most_rendering_steps = 20'000'000;

bool counts_as_true(const Json* value) {
  if (value == nullptr || value->is_null()) return false;
  if (value->is_bool()) return value->as_bool();
  if (value->is_string()) return !value->string().empty();
  return !value->is_array() || !value->items().empty();
}

/// `value` with the members of its objects in the order in which OpenSearch prints them.
Json in_java_order(const Json& value) {
  if (value.is_array()) {
    Json::Array items;
    for (const Json& item : paced(value.items(), 2)) push_paced(items, in_java_order(item));
    return items;
  }
  if (!value.is_object()) return value;
  std::vector<std::string_view> keys;
  for (const JsonMember& member : paced(value.members())) keys.push_back(member.key);
  Json::Object members;
  for (const std::size_t place : paced(java_hash_order(keys), 4))
    push_paced(members, {std::string(keys[place]), in_java_order(value.members()[place].value)});
  return members;
}

/// A list prints as a map from its indexes.
std::string printed_value(const Json& value) {
  if (!value.is_array()) return value.is_null() ? "" : java_printed(value);
  std::string text = "{";
  std::size_t index = 0;
  for (const Json& item : paced(value.items(), 8)) {
    append_paced(text, fmt::format("{}{}=", index == 0 ? "" : ", ", index));
    append_paced(text, java_printed(item));
    ++index;
  }
  return text + '}';
}

/// One rendering of a template.
class MustacheRun {
 public:
  MustacheRun(const Json& params, std::span<const Mustache::Extra> extras, Mustache::Escaping escaping)
      : scopes_{&params}, extras_(extras), escaping_(escaping) {}

  std::string render(const std::vector<MustacheNode>& nodes) {
    write(nodes);
    return std::move(out_);
  }

 private:
  using Kind = MustacheNode::Kind;

  void write(const std::vector<MustacheNode>& nodes) {
    step(1);
    for (const MustacheNode& node : nodes) {
      step(1);
      if (node.kind == Kind::text) {
        append(node.text);
      } else if (node.kind == Kind::url) {
        const std::size_t start = out_.size();
        write(node.children);
        const std::string plain = copy_paced(std::string_view(out_).substr(start));
        out_.resize(start);
        append_url_encoded(plain);
      } else {
        // Where the name asks for the size of a list, this holds it.
        Json computed;
        write_tag(node, find(node.text, computed));
      }
    }
  }

  void write_tag(const MustacheNode& node, const Json* value) {
    if (node.kind == Kind::inverted) {
      if (!counts_as_true(value)) write(node.children);
    } else if (value == nullptr || value->is_null()) {
      return;
    } else if (node.kind == Kind::section) {
      if (counts_as_true(value)) for_each_item(*value, [&](const Json& item) { write_within(item, node.children); });
    } else if (node.kind == Kind::join) {
      bool first = true;
      for_each_item(*value, [&](const Json& item) {
        if (!std::exchange(first, false)) append(node.delimiter);
        append_escaped(java_printed(item));
      });
    } else if (node.kind == Kind::to_json) {
      append(value->is_scalar() ? value->as_string() : value->dump());
    } else {
      node.kind == Kind::variable ? append_escaped(printed_value(*value)) : append(printed_value(*value));
    }
  }

  /// What is no list is its own only item.
  template <class Visit>
  void for_each_item(const Json& value, const Visit& visit) {
    for (const Json& item : value.is_array() ? std::span(value.items()) : std::span(&value, 1)) {
      step(1);
      visit(item);
    }
  }

  void write_within(const Json& scope, const std::vector<MustacheNode>& nodes) {
    scopes_.push_back(&scope);
    write(nodes);
    scopes_.pop_back();
  }

  /// The innermost scope that has the whole name, or else its first part, decides.
  const Json* find(std::string_view name, Json& computed) {
    step(name.size() / 8);
    if (name == ".") return scopes_.back();
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const Json* whole = child(**scope, name, computed)) return whole;
      std::size_t dot = name.find('.');
      const Json* value = dot == std::string_view::npos ? nullptr : child(**scope, name.substr(0, dot), computed);
      if (value == nullptr) continue;
      while (value != nullptr && dot != std::string_view::npos) {
        name.remove_prefix(dot + 1);
        dot = name.find('.');
        value = child(*value, name.substr(0, dot), computed);
      }
      return value;
    }
    return nullptr;
  }

  const Json* child(const Json& parent, std::string_view key, Json& computed) {
    step(1 + key.size() / 32 + (parent.is_object() ? parent.members().size() : 0));
    for (const Mustache::Extra& extra : extras_) {
      if (&parent == scopes_.front() && key == extra.name) return extra.value;
    }
    if (!parent.is_array()) return parent.find(key);
    if (key == "size") return &(computed = parent.items().size());
    const auto index = parse_number<std::size_t>(key);
    return index && *index < parent.items().size() ? &parent.items()[*index] : nullptr;
  }

  void append_escaped(std::string_view text) {
    if (escaping_ == Mustache::Escaping::none) return append(text);
    if (escaping_ == Mustache::Escaping::url) return append_url_encoded(text);
    JsonWriter quoted;
    const std::string_view json = quoted.value(text).text();
    append(json.substr(1, json.size() - 2));
  }

  /// As an HTML form does.
  void append_url_encoded(std::string_view text) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    for (const char& c : text) {
      step(1);
      const auto byte = static_cast<unsigned char>(c);
      if (absl::ascii_isalnum(byte) || c == '-' || c == '_' || c == '.' || c == '*') {
        append({&c, 1});
      } else {
        append(c == ' ' ? "+" : std::string{'%', digits[byte / 16], digits[byte % 16]});
      }
    }
  }

  void append(std::string_view text) {
    if (out_.size() + text.size() > longest_rendering)
      throw illegal_argument("a template may render at most [{}] bytes", longest_rendering);
    append_paced(out_, text);
  }

  void step(std::size_t count) {
    if ((steps_ += count) > most_rendering_steps)
      throw illegal_argument("a template may take at most [{}] steps to render", most_rendering_steps);
    pacer_.tick(count);
  }

  std::vector<const Json*> scopes_;
  std::span<const Mustache::Extra> extras_;
  Mustache::Escaping escaping_;
  std::string out_;
  std::size_t steps_ = 0;
  Pacer pacer_;
};

}  // namespace

Mustache::Mustache(const std::string& source, Escaping escaping)
    : nodes_(std::make_shared<const std::vector<MustacheNode>>(parse_mustache(source))), escaping_(escaping) {}

std::string Mustache::render(const Json& params, std::span<const Extra> extras) const {
  return MustacheRun(params, extras, escaping_).render(*nodes_);
}

std::string java_printed(const Json& value) {
  return value.is_scalar() ? value.as_string() : java_preview(in_java_order(value));
}

}  // namespace troupe
