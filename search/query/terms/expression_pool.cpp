#include "search/query/terms/expression_pool.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace troupe {
namespace {

constexpr std::size_t max_expression_work = 8'000'000;
constexpr std::uint32_t max_expression_depth = 500;

}  // namespace

ExpressionPool::ExpressionPool() {
  intern({Kind::nothing}, false);
  intern({Kind::empty_text}, true);
  range(0, utf8::last_code_point);
  repeat(any_character, 0, unbounded);
}

void ExpressionPool::spend(std::size_t work) {
  pacer_.tick(work);
  work_ += work;
  if (work_ > max_expression_work) throw illegal_argument("the pattern is too complex to turn into an automaton");
}

ExpressionPool::Id ExpressionPool::intern(Shape shape, bool accepts_empty) {
  spend(8 + shape.parts.size());
  const auto [entry, added] = ids_.try_emplace(std::move(shape), nodes_.size());
  if (!added) return entry->second;
  // A node takes memory as well as time.
  spend(32);
  const Shape& kept = entry->first;
  std::uint32_t depth = 0;
  for (const Id part : kept.parts) depth = std::max(depth, nodes_[part].depth + 1);
  if (kept.kind == Kind::pair) depth = std::max(nodes_[kept.parts[0]].depth + 1, nodes_[kept.parts[1]].depth);
  if (depth > max_expression_depth) throw illegal_argument("the pattern is nested too deeply");
  nodes_.push_back({&kept, accepts_empty, depth});
  return entry->second;
}

ExpressionPool::Id ExpressionPool::range(char32_t first, char32_t last) {
  return intern({Kind::range, first, last}, false);
}

ExpressionPool::Id ExpressionPool::character(char32_t code, bool ignore_case) {
  const char32_t lower = code | 0x20;
  if (!ignore_case || lower < 'a' || lower > 'z') return range(code, code);
  return any_of({range(lower, lower), range(lower ^ 0x20, lower ^ 0x20)});
}

ExpressionPool::Id ExpressionPool::pair(Id first, Id second) {
  if (first == nothing || second == nothing) return nothing;
  if (first == empty_text) return second;
  if (second == empty_text) return first;
  if (nodes_[first].shape->kind != Kind::pair) {
    return intern({Kind::pair, 0, 0, {first, second}}, accepts_empty(first) && accepts_empty(second));
  }
  std::vector<Id> parts;
  for (; nodes_[first].shape->kind == Kind::pair; first = nodes_[first].shape->parts[1]) {
    parts.push_back(nodes_[first].shape->parts[0]);
  }
  parts.insert(parts.end(), {first, second});
  return sequence(parts);
}

ExpressionPool::Id ExpressionPool::sequence(const std::vector<Id>& parts) {
  Id rest = empty_text;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) rest = pair(*part, rest);
  return rest;
}

std::vector<ExpressionPool::Id> ExpressionPool::flatten(Kind kind, const std::vector<Id>& parts, Id neutral) {
  std::vector<Id> flat;
  for (const Id part : parts) {
    const Shape& shape = *nodes_[part].shape;
    if (shape.kind == kind) {
      flat.insert(flat.end(), shape.parts.begin(), shape.parts.end());
    } else if (part != neutral) {
      flat.push_back(part);
    }
  }
  spend(flat.size());
  std::sort(flat.begin(), flat.end());
  flat.erase(std::unique(flat.begin(), flat.end()), flat.end());
  return flat;
}

ExpressionPool::Id ExpressionPool::any_of(const std::vector<Id>& parts) {
  std::vector<Id> flat = flatten(Kind::any_of, parts, nothing);
  if (flat.size() <= 1) return flat.empty() ? nothing : flat[0];
  if (std::binary_search(flat.begin(), flat.end(), any_text)) return any_text;
  const bool empty = std::any_of(flat.begin(), flat.end(), [&](Id part) { return accepts_empty(part); });
  return intern({Kind::any_of, 0, 0, std::move(flat)}, empty);
}

ExpressionPool::Id ExpressionPool::all_of(const std::vector<Id>& parts) {
  std::vector<Id> flat = flatten(Kind::all_of, parts, any_text);
  if (flat.size() <= 1) return flat.empty() ? any_text : flat[0];
  const bool empty = std::all_of(flat.begin(), flat.end(), [&](Id part) { return accepts_empty(part); });
  if (flat[0] <= empty_text) return empty ? empty_text : nothing;
  return intern({Kind::all_of, 0, 0, std::move(flat)}, empty);
}

ExpressionPool::Id ExpressionPool::complement(Id of) {
  if (of == nothing) return any_text;
  if (of == any_text) return nothing;
  if (nodes_[of].shape->kind == Kind::complement) return nodes_[of].shape->parts[0];
  return intern({Kind::complement, 0, 0, {of}}, !accepts_empty(of));
}

ExpressionPool::Id ExpressionPool::repeat(Id part, std::uint32_t least, std::uint32_t most) {
  if (accepts_empty(part)) least = 0;
  if (most == 0 || part == empty_text) return empty_text;
  if (part == nothing) return least == 0 ? empty_text : nothing;
  return intern({Kind::repeat, least, most, {part}}, least == 0);
}

ExpressionPool::Id ExpressionPool::derivative(Id id, char32_t code) {
  spend(1);
  const Shape* shape = nodes_[id].shape;
  std::vector<Id> parts;
  switch (shape->kind) {
    case Kind::nothing:
    case Kind::empty_text:
      return nothing;
    case Kind::range:
      return shape->low <= code && code <= shape->high ? empty_text : nothing;
    case Kind::complement:
      return complement(derivative(shape->parts[0], code));
    case Kind::repeat: {
      const Id begun = derivative(shape->parts[0], code);
      if (begun == nothing) return nothing;
      const std::uint32_t most = shape->high == unbounded ? unbounded : shape->high - 1;
      return pair(begun, repeat(shape->parts[0], std::max(shape->low, 1U) - 1, most));
    }
    case Kind::pair:
      for (; shape->kind == Kind::pair; id = shape->parts[1], shape = nodes_[id].shape) {
        const Id rest = pair(derivative(shape->parts[0], code), shape->parts[1]);
        if (!accepts_empty(shape->parts[0]) && parts.empty()) return rest;
        parts.push_back(rest);
        if (!accepts_empty(shape->parts[0])) return any_of(parts);
      }
      parts.push_back(derivative(id, code));
      return any_of(parts);
    case Kind::any_of:
    case Kind::all_of:
      for (const Id part : shape->parts) parts.push_back(derivative(part, code));
      return shape->kind == Kind::any_of ? any_of(parts) : all_of(parts);
  }
  return nothing;
}

std::vector<char32_t> ExpressionPool::alphabet() const {
  std::vector<char32_t> starts;
  for (const Node& node : nodes_) {
    if (node.shape->kind != Kind::range) continue;
    starts.push_back(node.shape->low);
    if (node.shape->high < utf8::last_code_point) starts.push_back(node.shape->high + 1);
  }
  std::sort(starts.begin(), starts.end());
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  return starts;
}

std::optional<std::string> ExpressionPool::spelling(Id id) const {
  const Shape& shape = *nodes_[id].shape;
  if (shape.kind == Kind::any_of && shape.parts.size() == 2 && nodes_[id].depth == 1) {
    const std::optional<std::string> first = spelling(shape.parts[0]);
    return first == spelling(shape.parts[1]) ? first : std::nullopt;
  }
  // Ill-formed bytes read as U+FFFD.
  if (shape.kind != Kind::range || shape.low != shape.high || shape.low == 0xFFFD) return std::nullopt;
  std::string bytes;
  utf8::append(bytes, static_cast<UChar32>(shape.low));
  std::ranges::transform(bytes, bytes.begin(), RequiredTexts::fold);
  return bytes;
}

void ExpressionPool::find_required(Id id, RequiredTexts& out) const {
  checkpoint();
  std::string run;
  const auto end_run = [&] {
    if (run.size() >= RequiredTexts::shortest) out.texts.push_back(run);
    run.clear();
  };
  Pacer pacer;
  for (Id rest = id; rest != empty_text; pacer.tick(2)) {
    const Shape& whole = *nodes_[rest].shape;
    const Id part = whole.kind == Kind::pair ? whole.parts[0] : rest;
    rest = whole.kind == Kind::pair ? whole.parts[1] : empty_text;
    if (const std::optional<std::string> bytes = spelling(part)) {
      run += *bytes;
      continue;
    }
    end_run();
    const Shape& shape = *nodes_[part].shape;
    if (shape.kind == Kind::all_of || (shape.kind == Kind::repeat && shape.low > 0)) {
      for (const Id inner : shape.parts) find_required(inner, out);
    } else if (shape.kind == Kind::any_of) {
      std::vector<RequiredTexts> choice(shape.parts.size());
      for (std::size_t i = 0; i < choice.size(); ++i) find_required(shape.parts[i], choice[i]);
      if (std::ranges::none_of(choice, &RequiredTexts::empty)) out.choices.push_back(std::move(choice));
    }
  }
  end_run();
}

}  // namespace troupe
