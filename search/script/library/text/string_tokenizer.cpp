#include "base/wtf8.hpp"
#include "search/script/library/numbers/primitives.hpp"

namespace troupe::painless {
namespace {

class StringTokenizer final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.StringTokenizer";
  static constexpr ObjectClass object_class{java_name, "Enumeration"};

  StringTokenizer(std::string_view text, std::string_view delimiters, bool keeps_delimiters)
      : delimiters(delimiters), rest_(text), keeps_delimiters_(keeps_delimiters) {}

  const ObjectClass& java_class() const override { return object_class; }

  /// Empty if there is none.
  std::string_view take(Meter& meter) {
    for (std::size_t size = 0; !rest_.empty() && (size = delimiter_size(0, meter)) != 0;) {
      const std::string_view delimiter = take_bytes(size);
      if (keeps_delimiters_) return delimiter;
    }
    std::size_t size = 0;
    while (size < rest_.size() && delimiter_size(size, meter) == 0) wtf8::next(rest_, size);
    return take_bytes(size);
  }

  std::string_view delimiters;

 private:
  std::string_view take_bytes(std::size_t size) { return std::exchange(rest_, rest_.substr(size)).substr(0, size); }

  /// 0 if none is at `offset`.
  std::size_t delimiter_size(std::size_t offset, Meter& meter) const {
    meter.spend(2 + delimiters.size() / 8);
    std::size_t end = offset;
    wtf8::next(rest_, end);
    return delimiters.find(rest_.substr(offset, end - offset)) == std::string_view::npos ? 0 : end - offset;
  }

  std::string_view rest_;
  bool keeps_delimiters_;
};

Value new_tokenizer(const Call& c) {
  return make_object<StringTokenizer>(c.heap(), c.text(0), c.size() > 1 ? c.text(1) : " \t\n\r\f",
                                      c.size() > 2 && argument<bool>(c, 2));
}

Value next_token(const Call& c) {
  auto& tokenizer = c.object<StringTokenizer>(0);
  if (c.size() > 1) tokenizer.delimiters = c.text(1);
  const std::string_view token = tokenizer.take(c.meter());
  if (token.empty()) fail_no_element();
  return Value::of_text(token);
}

std::int32_t tokens_left(const Call& c, std::int32_t most) {
  std::int32_t count = 0;
  for (StringTokenizer copy = c.object<StringTokenizer>(0); count < most && !copy.take(c.meter()).empty();) ++count;
  return count;
}

constexpr Builtin tokenizer_table[] = {
    {"new StringTokenizer/1|new StringTokenizer/2|new StringTokenizer/3", no_receiver, new_tokenizer},
    {"nextToken/0|nextToken/1", "StringTokenizer", next_token, Type::string},
    {"nextElement/0", "StringTokenizer", next_token},
    {"hasMoreTokens/0|hasMoreElements/0", "StringTokenizer",
     [](const Call& c) { return Value::of_bool(tokens_left(c, 1) != 0); }, Type::boolean},
    {"countTokens/0", "StringTokenizer", [](const Call& c) { return Value::of_int(tokens_left(c, INT32_MAX)); },
     Type::int32},
};

}  // namespace

Package tokenizer_package() { return {{tokenizer_table}, {&StringTokenizer::object_class}}; }

}  // namespace troupe::painless
