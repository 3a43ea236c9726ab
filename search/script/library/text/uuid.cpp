#include <absl/strings/str_split.h>
#include <openssl/rand.h>

#include "search/script/library/numbers/number_syntax.hpp"
#include "search/script/library/numbers/primitives.hpp"
#include "search/script/library/text/encodings.hpp"

namespace troupe::painless {
namespace {

class Uuid final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.UUID";
  static constexpr ObjectClass object_class{java_name, "Comparable"};

  Uuid(std::uint64_t high, std::uint64_t low) : high(high), low(low) {}

  const ObjectClass& java_class() const override { return object_class; }
  bool equals(const Object& other, Meter& /*meter*/) const override {
    return &other.java_class() == &object_class && compare_to(other) == 0;
  }
  std::int32_t hash_code(Meter& meter) const override {
    return painless::hash_code(Value::of_long(static_cast<std::int64_t>(high ^ low)), meter);
  }
  int compare_to(const Object& other) const override {
    const auto* that = dynamic_cast<const Uuid*>(&other);
    if (that == nullptr) fail_cast(object_value(other), java_name);
    using Signed = std::pair<std::int64_t, std::int64_t>;
    return sign_of_order(Signed(high, low), Signed(that->high, that->low));
  }
  std::string to_text(Meter& /*meter*/) const override {
    return fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", high >> 32, high >> 16 & 0xFFFF, high & 0xFFFF, low >> 48,
                       low & 0xFFFFFFFFFFFF);
  }

  std::uint64_t high;
  std::uint64_t low;
};

/// Six bits of the sixteen `bytes` give way to the version and the variant.
Value uuid_of_bytes(Heap& heap, std::string_view bytes, std::uint64_t version) {
  std::array<std::uint64_t, 2> halves{};
  for (std::size_t i = 0; i < 16; ++i) halves[i / 8] = halves[i / 8] << 8 | static_cast<unsigned char>(bytes[i]);
  return make_object<Uuid>(heap, (halves[0] & ~std::uint64_t{0xF000}) | version << 12,
                           (halves[1] << 2 >> 2) | std::uint64_t{1} << 63);
}

Value make_random_uuid(const Call& c) {
  c.meter().spend(200);
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw illegal_state("OpenSSL has no random bytes");
  return uuid_of_bytes(c.heap(), std::string(bytes.begin(), bytes.end()), 4);
}

/// Each of the five numbers may be short, or too long, in which case its last digits count.
Value parse_uuid(const Call& c) {
  const std::string text(c.text(0));
  if (text.size() > 36) throw illegal_argument("UUID string too large");
  const std::vector<std::string> parts = absl::StrSplit(text, '-');
  if (parts.size() != 5) throw illegal_argument("Invalid UUID string: {}", text);
  const auto part = [&](std::size_t index, int bits) {
    return parse_integer(parts[index], 16, 0, INT64_MAX) & ((std::uint64_t{1} << bits) - 1);
  };
  return make_object<Uuid>(c.heap(), part(0, 32) << 32 | part(1, 16) << 16 | part(2, 16),
                           part(3, 16) << 48 | part(4, 48));
}

template <std::uint64_t Uuid::*half>
Value uuid_half(const Call& c) {
  return Value::of_long(static_cast<std::int64_t>(c.object<Uuid>(0).*half));
}

Value uuid_variant(const Call& c) {
  constexpr std::array by_first_bits{0, 0, 0, 0, 2, 2, 6, 7};
  return Value::of_int(by_first_bits[c.object<Uuid>(0).low >> 61]);
}

const Uuid& timed_uuid(const Call& c) {
  const Uuid& id = c.object<Uuid>(0);
  if ((id.high >> 12 & 15) != 1) fail(unsupported_operation_exception, "Not a time-based UUID");
  return id;
}

Value uuid_timestamp(const Call& c) {
  const std::uint64_t high = timed_uuid(c).high;
  return Value::of_long(static_cast<std::int64_t>((high & 0xFFF) << 48 | (high >> 16 & 0xFFFF) << 32 | high >> 32));
}

constexpr Builtin uuid_table[] = {
    {"new UUID/2", no_receiver, [](const Call& c) { return make_object<Uuid>(c.heap(), c.wide(0), c.wide(1)); }},
    {"UUID.fromString/1", no_receiver, parse_uuid},
    {"UUID.randomUUID/0", no_receiver, make_random_uuid, Type::def, true},
    {"UUID.nameUUIDFromBytes/1", no_receiver,
     [](const Call& c) { return uuid_of_bytes(c.heap(), digest_of(bytes_of(c, 0), "MD5", c.meter()), 3); }},
    {"getMostSignificantBits/0", "UUID", uuid_half<&Uuid::high>, Type::int64},
    {"getLeastSignificantBits/0", "UUID", uuid_half<&Uuid::low>, Type::int64},
    {"version/0", "UUID", [](const Call& c) { return Value::of_int(c.object<Uuid>(0).high >> 12 & 15); }, Type::int32},
    {"timestamp/0", "UUID", uuid_timestamp, Type::int64},
    {"clockSequence/0", "UUID", [](const Call& c) { return Value::of_int(timed_uuid(c).low >> 48 & 0x3FFF); },
     Type::int32},
    {"node/0", "UUID", [](const Call& c) { return Value::of_long(timed_uuid(c).low & 0xFFFFFFFFFFFF); }, Type::int64},
    {"variant/0", "UUID", uuid_variant, Type::int32},
};

}  // namespace

Package uuid_package() { return {{uuid_table}, {&Uuid::object_class}}; }

}  // namespace troupe::painless
