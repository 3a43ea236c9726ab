#include "base/pacing.hpp"

#include <gtest/gtest.h>

#include <exception>
#include <stdexcept>
#include <thread>

#include "base/json.hpp"
#include "base/json_object_builder.hpp"
#include "base/mutex.hpp"
#include "base/paced_map.hpp"
#include "base/utf8.hpp"
#include "tests/support/random.hpp"
#include "tests/support/slices.hpp"

namespace troupe {
namespace {

using test::count_pauses;

TEST(Checkpoint, DoesNothingUnderAMutex) {
  Mutex mutex;
  const auto work = [&] {
    checkpoint();
    const Lock lock(mutex);
    checkpoint();
    Fiber::pause_if_due();
  };
  EXPECT_EQ(count_pauses(work), 1U);
}

TEST(Checkpoint, LeavesEachFiberTheExceptionThatItHandles) {
  const auto rethrowing = [](const char* text) {
    return [text] {
      try {
        throw std::runtime_error(text);
      } catch (const std::runtime_error&) {
        checkpoint();
        throw;
      }
    };
  };
  Fiber first(rethrowing("first"));
  Fiber second(rethrowing("second"));
  first.resume({});
  second.resume({});
  EXPECT_EQ(std::current_exception(), nullptr);
  const auto failure_of = [](Fiber& fiber) -> std::string {
    try {
      fiber.resume({});
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return {};
  };
  std::thread([&] { EXPECT_EQ(failure_of(first), "first"); }).join();
  EXPECT_EQ(failure_of(second), "second");
}

TEST(Pacing, LeavesSmallInputsAlone) {
  const auto work = [] {
    const Json value = Json::parse(R"({"b": [1, "two", {"c": null}], "a": "글"})");
    EXPECT_EQ(Json::parse(Json(value).dump()), value);
    EXPECT_EQ(utf8::length(std::string(piece_bytes, 'a')), piece_bytes);
  };
  EXPECT_EQ(count_pauses(work), 0U);
}

TEST(Pacing, AppendsAndGrowsAsTheStandardContainersDo) {
  test::Random random(1);
  std::string text;
  std::string expected;
  std::vector<std::string> items;
  const std::size_t pauses = count_pauses([&] {
    for (int i = 0; i < 5000; ++i) {
      const std::string part(random.chance(0.001) ? 3 * piece_bytes : random.below(90),
                             static_cast<char>('a' + i % 26));
      append_paced(text, part);
      expected += part;
      push_paced(items, std::to_string(i));
    }
  });
  EXPECT_EQ(text, expected);
  EXPECT_GE(pauses, text.size() / piece_bytes);
  for (std::size_t i = 0; i < items.size(); ++i) ASSERT_EQ(items[i], std::to_string(i));
}

TEST(Pacing, CoversAllThatIsDoneToALargeJsonValue) {
  constexpr std::size_t pieces = 8;
  const Json::Array row(100, Json("text"));
  for (const Json& value : {Json(std::string(pieces * piece_bytes, 'a')), Json(Json::Array(800, Json(row)))}) {
    std::string text;
    Json copy;
    EXPECT_GE(count_pauses([&] { text = value.dump(); }), pieces);
    EXPECT_GE(count_pauses([&] { Json::parse(text); }), pieces);
    EXPECT_GE(count_pauses([&] { copy = value; }), pieces);
    if (!value.is_array()) continue;
    EXPECT_GE(count_pauses([&] { EXPECT_TRUE(copy == value); }), pieces);
    EXPECT_GE(count_pauses([&] { copy = Json(); }), pieces);
  }
  EXPECT_GE(count_pauses([] { Json::parse(std::string(pieces * piece_bytes, ' ') + '1'); }), pieces);
}

TEST(Pacing, GoesOnWhileAFiberUnwinds) {
  PacedMap<int> large;
  for (int i = 0; i < 3000; ++i) large[std::to_string(i)] = i;
  const auto work = [&] {
    try {
      const PacedMap<int> held = std::move(large);
      throw std::runtime_error("stop");
    } catch (const std::runtime_error&) {
      EXPECT_EQ(std::uncaught_exceptions(), 0);
    }
  };
  Fiber fiber(work);
  std::size_t pauses = 0;
  for (; fiber.resume({}) != Fiber::State::finished; ++pauses) EXPECT_EQ(std::uncaught_exceptions(), 0);
  EXPECT_GE(pauses, 10U);
}

TEST(JsonObjectBuilder, BuildsWhatSubscriptsDo) {
  test::Random random(2);
  for (int round = 0; round < 50; ++round) {
    Json expected = Json::object({{"a", 0}, {"zz", 0}});
    JsonObjectBuilder built(expected.members());
    for (std::int64_t n = random.between(0, 100); n > 0; --n) {
      const std::string key = random.word(0, 3, "abz");
      expected[key] = built[key] = n;
    }
    Json object = built.take();
    ASSERT_EQ(object.dump(), expected.dump());
    std::ranges::shuffle(object.members(), random.engine);
    ASSERT_EQ(object, expected);
    object.members().back().value = "other";
    ASSERT_NE(object, expected);
  }
}

}  // namespace
}  // namespace troupe
