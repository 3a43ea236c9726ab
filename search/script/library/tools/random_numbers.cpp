// `Random`, whose specification fixes the numbers that each seed gives, and `Collections.shuffle`.

#include <bit>
#include <cmath>
#include <random>

#include "search/script/library/streams/stream.hpp"
#include "search/script/library/tools/tools.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass random_class{"java.util.Random", ""};

/// A linear congruential generator of 48 bits.
class Random final : public Object {
 public:
  static constexpr std::string_view java_name = random_class.name;

  explicit Random(std::int64_t seed) : state_((seed ^ multiplier) & mask) {}

  const ObjectClass& java_class() const override { return random_class; }

  std::int32_t bits(int count) {
    state_ = (state_ * multiplier + 11) & mask;
    return static_cast<std::int32_t>(state_ >> (48 - count));
  }

  std::int64_t next_long() {
    const std::uint64_t high = static_cast<std::uint64_t>(bits(32)) << 32;
    return static_cast<std::int64_t>(high + bits(32));
  }

  double next_double() {
    const std::int64_t high = std::int64_t{bits(26)} << 27;
    return static_cast<double>(high + bits(27)) * 0x1p-53;
  }

  /// `bound` is positive.
  std::int32_t below(std::int64_t bound) {
    std::int64_t drawn = bits(31);
    if ((bound & (bound - 1)) == 0) return static_cast<std::int32_t>((bound * drawn) >> 31);
    while (drawn - drawn % bound + bound - 1 > INT32_MAX) drawn = bits(31);
    return static_cast<std::int32_t>(drawn % bound);
  }

  /// By the polar method, which gives two at a time.
  double next_gaussian() {
    if (spare_gaussian_) return std::exchange(spare_gaussian_, std::nullopt).value_or(0);
    while (true) {
      const double x = 2 * next_double() - 1;
      const double y = 2 * next_double() - 1;
      const double square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      const double scale = std::sqrt(-2 * std::log(square) / square);
      spare_gaussian_ = y * scale;
      return x * scale;
    }
  }

  Value next(Type type) {
    return type == Type::int32   ? Value::of_int(bits(32))
           : type == Type::int64 ? Value::of_long(next_long())
                                 : Value::of_double(next_double());
  }

  /// As the streams draw one; `from` is below `to`, and both are of the type that is wanted.
  Value between(Value from, Value to) {
    if (from.type == Type::float64) {
      const double number = next_double() * (to.real() - from.real()) + from.real();
      return Value::of_double(number < to.real() ? number : std::nextafter(to.real(), -HUGE_VAL));
    }
    const std::uint64_t count = static_cast<std::uint64_t>(to.bits) - static_cast<std::uint64_t>(from.bits);
    const std::uint64_t most = from.type == Type::int32 ? INT32_MAX : INT64_MAX;
    const auto at = [&](std::uint64_t offset) {
      return Value::of_bits(from.type, static_cast<std::int64_t>(from.bits + offset));
    };
    while (true) {
      const Value drawn = next(from.type);
      const std::uint64_t half = (static_cast<std::uint64_t>(drawn.bits) >> 1) & most;
      if (std::has_single_bit(count)) return at(drawn.bits & (count - 1));
      if (count <= most && half - half % count + count - 1 <= most) return at(half % count);
      if (count > most && drawn.bits >= from.bits && drawn.bits < to.bits) return drawn;
    }
  }

 private:
  static constexpr std::uint64_t multiplier = 0x5DEECE66D;
  static constexpr std::uint64_t mask = (std::uint64_t{1} << 48) - 1;

  std::uint64_t state_;
  std::optional<double> spare_gaussian_;
};

Random& random_of(const Call& c) { return c[0].as<Random>(); }

Value unseeded_random(const Call& c) {
  thread_local std::mt19937_64 seeds(std::random_device{}());
  return make_object<Random>(c.heap(), static_cast<std::int64_t>(seeds()));
}

/// The arguments are a count, and perhaps two bounds.
template <Type element>
Value random_stream(const Call& c) {
  const std::int64_t count = c.wide(1);
  if (count < 0) throw illegal_argument("size must be non-negative");
  const Value from = c.size() > 2 ? convert(c[2], element) : Value{};
  const Value to = c.size() > 2 ? convert(c[3], element) : Value{};
  if (c.size() > 2 && (calculate(Op::less, from, to).bits == 0 || std::isinf(to.widened() - from.widened()))) {
    throw illegal_argument("bound must be greater than origin");
  }
  return make_stream(
      c, element,
      [&random = random_of(c), from, to, left = count]() mutable -> std::optional<Value> {
        if (left == 0) return std::nullopt;
        --left;
        return from.is_null() ? random.next(element) : random.between(from, to);
      },
      [count] { return count; });
}

Value shuffled(const Call& c) {
  Sequence& list = c.sequence(0);
  Random& random = c.size() == 2 ? c.object<Random>(1) : unseeded_random(c).as<Random>();
  for (auto last = static_cast<std::int64_t>(list.size()) - 1; last > 0; --last) {
    c.meter().spend(2);
    list.replace(last, list.replace(random.below(last + 1), list.at(last)));
  }
  return {};
}

Value random_bytes(const Call& c) {
  auto& bytes = c.object<List>(1, Type::list);
  c.meter().spend(bytes.size());
  std::int32_t drawn = 0;
  for (std::int64_t i = 0; i < std::ssize(bytes.items); ++i) {
    drawn = i % 4 == 0 ? random_of(c).bits(32) : drawn >> 8;
    bytes.replace(i, cast_number(Value::of_int(drawn), Type::int8));
  }
  return {};
}

constexpr Builtin random_table[] = {
    {"new Random/0", no_receiver, unseeded_random, Type::def, true},
    {"new Random/1", no_receiver, [](const Call& c) { return make_object<Random>(c.heap(), c.wide(0)); }},
    {"setSeed/1", "Random",
     [](const Call& c) {
       random_of(c) = Random(c.wide(1));
       return Value{};
     }},
    {"nextBoolean/0", "Random", [](const Call& c) { return Value::of_bool(random_of(c).bits(1) != 0); }, Type::boolean},
    {"nextInt/0", "Random", [](const Call& c) { return random_of(c).next(Type::int32); }, Type::int32},
    {"nextInt/1", "Random",
     [](const Call& c) {
       if (c.integer(1) <= 0) throw illegal_argument("bound must be positive");
       return Value::of_int(random_of(c).below(c.integer(1)));
     },
     Type::int32},
    {"nextLong/0", "Random", [](const Call& c) { return random_of(c).next(Type::int64); }, Type::int64},
    {"nextFloat/0", "Random",
     [](const Call& c) { return Value::of_float(static_cast<float>(random_of(c).bits(24)) * 0x1p-24F); },
     Type::float32},
    {"nextDouble/0", "Random", [](const Call& c) { return random_of(c).next(Type::float64); }, Type::float64},
    {"nextGaussian/0", "Random", [](const Call& c) { return Value::of_double(random_of(c).next_gaussian()); },
     Type::float64},
    {"nextBytes/1", "Random", random_bytes},
    {"ints/1|ints/3", "Random", random_stream<Type::int32>},
    {"longs/1|longs/3", "Random", random_stream<Type::int64>},
    {"doubles/1|doubles/3", "Random", random_stream<Type::float64>},
    {"Collections.shuffle/1", no_receiver, shuffled, Type::def, true},
    {"Collections.shuffle/2", no_receiver, shuffled},
};

}  // namespace

void add_random_numbers(Package& package) {
  package.tables.emplace_back(random_table);
  package.classes.push_back(&random_class);
}

}  // namespace troupe::painless
