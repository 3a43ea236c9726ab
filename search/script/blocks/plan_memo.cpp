// Steps that leave an expression to the interpreter, and share its result among the documents with the same inputs.

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>

#include "base/bytes.hpp"
#include "search/script/blocks/plan_builder.hpp"

namespace troupe::painless {
namespace {

/// Two NaNs that no arithmetic yields. A `long` that equals one is left to the interpreter.
constexpr std::int64_t pending_result = INT64_MAX - 1;
constexpr std::int64_t failed_result = INT64_MAX - 2;

/// The results for some recent inputs. Each combination has one slot, which the latest holds; the table grows while it
/// keeps missing, up to a fixed size.
class ResultMemo {
 public:
  explicit ResultMemo(std::vector<const Lanes*> keys)
      : keys_(std::move(keys)), slots_(width() << bits_, pending_result) {}

  /// Gives each lane the result that is known for it, or `pending_result`.
  void begin_block(std::size_t count, Lanes& out) {
    if (misses_ > (std::size_t{1} << bits_) / 2 && slots_.size() <= most_words / 4) grow();
    hashes_.fill(0);
    for (const Lanes* key : keys_) {
      for (std::size_t lane = 0; lane < count; ++lane) hashes_[lane] = mix(hashes_[lane], (*key)[lane]);
    }
    std::array<const std::int64_t*, lane_count> slots;
    for (std::size_t lane = 0; lane < count; ++lane) slots[lane] = slot_of(hashes_[lane]);
    for (std::size_t lane = 0; lane < count; ++lane) out[lane] = *slots[lane];
    for (std::size_t key = 0; key < keys_.size(); ++key) {
      const Lanes& own = *keys_[key];
      for (std::size_t lane = 0; lane < count; ++lane)
        out[lane] = slots[lane][key + 1] == own[lane] ? out[lane] : pending_result;
    }
  }

  /// `pending_result` if the lane's inputs are new.
  std::int64_t& operator[](std::size_t lane) {
    std::int64_t* const slot = slot_of(hashes_[lane]);
    std::int64_t difference = 0;
    for (std::size_t key = 0; key < keys_.size(); ++key) difference |= slot[key + 1] ^ (*keys_[key])[lane];
    if (difference != 0) [[unlikely]] {
      ++misses_;
      slot[0] = pending_result;
      for (std::size_t key = 0; key < keys_.size(); ++key) slot[key + 1] = (*keys_[key])[lane];
    }
    return slot[0];
  }

 private:
  static constexpr std::size_t most_words = std::size_t{1} << 19;

  static std::uint64_t mix(std::uint64_t hash, std::uint64_t key) {
    return (std::rotl(hash, 29) + (key ^ key >> 32)) * 0x9E3779B97F4A7C15;
  }
  /// A slot is the result, then the keys.
  std::size_t width() const { return keys_.size() + 1; }
  std::int64_t* slot_of(std::uint64_t hash) { return &slots_[(hash >> (64 - bits_)) * width()]; }

  void grow() {
    const std::vector<std::int64_t> old = std::exchange(slots_, std::vector(4 * slots_.size(), pending_result));
    bits_ += 2;
    misses_ = 0;
    for (const std::int64_t* slot = old.data(); slot != old.data() + old.size(); slot += width()) {
      if (slot[0] != pending_result)
        std::copy_n(slot, width(), slot_of(std::accumulate(slot + 1, slot + width(), std::uint64_t{0}, mix)));
    }
  }

  std::vector<const Lanes*> keys_;
  unsigned bits_ = 8;
  std::vector<std::int64_t> slots_;
  std::size_t misses_ = 0;
  std::array<std::uint64_t, lane_count> hashes_{};
};

std::int64_t result_bits(Value value, Type wanted, TextTable& texts) {
  if (wanted == Type::def ? !is_number(value.type) : value.type != wanted) return failed_result;
  if (wanted == Type::string) return texts.number_of(value.text());
  const std::int64_t bits = wanted == Type::def ? cast_number(value, Type::float64).bits : value.bits;
  return bits == pending_result ? failed_result : bits;
}

}  // namespace

Operand PlanBuilder::memoized(Inputs inputs, Type wanted, std::function<Value(std::size_t)> compute) {
  inputs.keys.insert(inputs.keys.end(), inputs.counts.begin(), inputs.counts.end());
  std::ranges::sort(inputs.keys);
  inputs.keys.erase(std::unique(inputs.keys.begin(), inputs.keys.end()), inputs.keys.end());
  // The expression may read all of a field's values, so a document that has several shares its result with no other.
  Operand alone = Operand::of(false);
  for (const Lanes* count : inputs.counts)
    alone = either(alone, binary(Op::greater, Operand::of(Type::int32, *count), Operand::of(Value::of_int(1))));
  const auto interpret = [&machine = machine_, &texts = plan_.texts, value_type = value_type_, wanted,
                          compute = std::move(compute)](const Block& block, std::size_t lane) {
    machine.document->doc = block.docs[lane];
    machine.input(Input::score) = Value::of_double(block.scores == nullptr ? 0 : block.scores[lane]);
    if (block.values != nullptr)
      machine.input(Input::value) =
          Value::of_bits(value_type, troupe::load<std::int64_t>(static_cast<const char*>(block.values) + lane * 8));
    try {
      machine.begin_run();
      return result_bits(compute(lane), wanted, texts);
    } catch (const Error&) {
      return failed_result;
    }
  };
  const Lanes& reached = lanes_of(both(path, negation(undecided_)));
  const Lanes& unshared = lanes_of(alone);
  Lanes& out = new_register();
  Lanes& failed = new_register();
  plan_.steps.emplace_back(
      [&, interpret, memo = std::make_shared<ResultMemo>(std::move(inputs.keys))](const Block& block) {
        memo->begin_block(block.docs.size(), out);
        failed.fill(0);
        for (std::size_t i = 0; i < block.docs.size(); ++i) {
          if (out[i] < failed_result && unshared[i] == 0) continue;
          std::int64_t own = reached[i] != 0 ? pending_result : 0;
          std::int64_t& result = reached[i] > unshared[i] ? (*memo)[i] : own;
          if (result == pending_result) [[unlikely]] {
            result = interpret(block, i);
          }
          failed[i] = result == failed_result ? 1 : 0;
          out[i] = result == failed_result ? 0 : result;
        }
      });
  give_up_if(Operand::of(Type::boolean, failed));
  if (is_primitive(wanted)) return Operand::of(wanted, out);
  return {wanted == Type::string ? Operand::Form::text : Operand::Form::numbers, Type::def, {}, &out};
}

}  // namespace troupe::painless
