#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "base/fiber.hpp"
#include "search/script/variable_script.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Script compiled(const std::string& source, ScriptUse use = ScriptUse::variables, std::string_view params = "{}") {
  return Script::parse(Json::object({{"source", source}, {"params", Json::parse(params)}}), nullptr, use);
}

/// The result as text, or "compile error@offset cause: reason".
std::string outcome(const std::string& source, std::string_view params = "{}") {
  try {
    return VariableScript(compiled(source, ScriptUse::variables, params)).text();
  } catch (const Error& error) {
    if (error.cause.empty()) return error.reason;
    return fmt::format("{}@{} {}: {}", error.reason, error.details.find("position")->find("offset")->as_int(),
                       error.cause[0].type, error.cause[0].reason);
  }
}

void expect_outcomes(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [source, expected] : cases) EXPECT_EQ(outcome(source), expected) << source;
}

TEST(Painless, ComputesAsJavaDoes) {
  expect_outcomes({
      {"[7 / 2, -7 / 2, -7 % 3, 7 / 2.0, 7.5 % 2, 1 / 3f]", "[3, -3, -1, 3.5, 1.5, 0.33333334]"},
      {"int m = Integer.MAX_VALUE; [m + 1, m + 1L, -m - 1, (-m - 1) / -1]",
       "[-2147483648, 2147483648, -2147483648, -2147483648]"},
      {"[Long.MIN_VALUE / -1, Long.MIN_VALUE % -1]", "[-9223372036854775808, 0]"},
      {"[1 << 33, 1L << 33, -8 >> 1, -8 >>> 28, ~5, 6 & 3, 6 ^ 3, 0x1F, 017]",
       "[2, 8589934592, -4, 15, -6, 2, 5, 31, 15]"},
      {"[(int) 1e20, (long) Double.NaN, (byte) 200, (int) -3.9, (char) 65, (int) (char) 'a']",
       "[2147483647, 0, -56, -3, A, 97]"},
      {"[1.0 / 0, 0.1 + 0.2, 1e7, -0.0, 16777217L + 0f]", "[Infinity, 0.30000000000000004, 1.0E7, -0.0, 1.6777216E7]"},
      {"def one = 1; boolean yes = true; [yes ? 1 : 2.0, yes ? one : 2.0, one == 1L, one.equals(1L)]",
       "[1, 1, true, false]"},
      {"def d = 1; d += 1.5; byte b = 127; b++; int i = 5; [d, b, i++, ++i, i]", "[2, -128, 5, 7, 7]"},
      {"[Math.max(1, 2), Math.round(-2.5), Math.abs(-3), Math.pow(2, 10)]", "[2.0, -2, 3.0, 1024.0]"},
  });
}

TEST(Painless, RunsStatementsAndFunctions) {
  expect_outcomes({
      {"int t = 0; for (int i = 0; i < 9; i++) { if (i == 2) continue; if (i == 5) break; t += i } t", "8"},
      {"int i = 0; do { i++ } while (i < 0); while (i < 5) i *= 2; return i;", "8"},
      {"String s = ''; for (x in [1, 2]) s += x; for (def y : ['a']) s += y; s", "12a"},
      {"boolean odd(int n) { n != 0 && even(n - 1) } boolean even(int n) { n == 0 || odd(n - 1) } odd(7)", "true"},
      {"if (params.size() > 0) { 1 } else { 2 }", "2"},
      {"def n = null; [n?.length(), n ?: 'none', n instanceof String, 'a' instanceof String]",
       "[null, none, false, true]"},
      {"try { Integer.parseInt('x') } catch (IllegalArgumentException e) { e.getMessage() }",
       "For input string: \"x\""},
      {"int[][] g = new int[2][3]; g[1][-1] = 7; g[1][2] + g.length", "9"},
  });
}

TEST(Painless, CountsStringsInUtf16Units) {
  expect_outcomes({
      {"def s = '삼성😀a'; [s.length(), s.indexOf('a'), s.substring(1, 4), (int) s.charAt(3)]", "[5, 4, 성😀, 56832]"},
      {"['ß'.toUpperCase(), ' a '.trim(), 'aXa'.replace('a', 'bb'), 'ab'.replace('', '-'), 'b'.compareTo('d')]",
       "[SS, a, bbXbb, -a-b-, -2]"},
      {"String.join('|', Arrays.asList('a,,b'.splitOnToken(','))) + 1 + 2", "a||b12"},
      {"def a = 'x' + 1; def b = a + 'b'; def c = a + 'c'; b + c", "x1bx1c"},
      {"['abc' =~ /B/i, 'abc' ==~ /b/, /(a)(b)/.matcher('abab').replaceAll('$2$1'), /,/.split('a,b,,').length]",
       "[true, false, baba, 2]"},
  });
}

TEST(Painless, HasCollectionsAndLambdas) {
  expect_outcomes({
      {"def l = [3, 1, 2]; l.sort((a, b) -> b - a); l.remove(0); l.add(9); l", "[2, 1, 9]"},
      {"def m = ['z': 1, 'a': 2]; m.b = 3; m['z']++; m.merge('a', 5, Integer::sum); m", "{a=7, b=3, z=2}"},
      {"def m = ['a': 1, 'b': null]; m.values().removeIf(v -> v == null); m", "{a=1}"},
      {"def a = new HashSet(64); def b = new HashSet(); for (s in [a, b]) s.addAll([17, 2]); [a, b]",
       "[[2, 17], [17, 2]]"},
      {"int k = 2; [1, 2, 3].stream().filter(x -> x > 1).mapToInt(x -> x * k).sum()", "10"},
      {"def m = [:]; for (int i = 0; i < 999; i++) { m[i] = i; m.remove(i - 2) } new TreeMap(m)", "{997=997, 998=998}"},
  });
}

TEST(Painless, ReadsAndMovesDates) {
  expect_outcomes({
      {"def d = ZonedDateTime.parse('2024-01-31T23:30:00Z'); [d.plusMonths(1), d.dayOfWeek, "
       "d.withZoneSameInstant(ZoneId.of('Asia/Seoul')).toLocalDate()]",
       "[2024-02-29T23:30Z, WEDNESDAY, 2024-02-01]"},
      {"def d = ZonedDateTime.of(2024, 3, 9, 12, 0, 0, 0, ZoneId.of('America/New_York')); ChronoUnit.HOURS.between(d, "
       "d.plusDays(1))",
       "23"},
  });
}

TEST(Painless, ShowsWhereItFailed) {
  expect_outcomes({
      {"int x = 1; return y + 1", "compile error@18 illegal_argument_exception: cannot resolve symbol [y]"},
      {"'삼성' +* 2", "compile error@6 illegal_argument_exception: invalid sequence of tokens near ['*']."},
      {"int x = 1.5; x", "compile error@8 class_cast_exception: Cannot cast from [double] to [int]."},
      {"System.exit(0)", "compile error@6 illegal_argument_exception: static method [System, exit/1] not found"},
      {"new Locale.Builder()", "compile error@4 illegal_argument_exception: cannot resolve type [Locale.Builder]"},
      {"doc['n'].value", "compile error@0 illegal_argument_exception: cannot resolve symbol [doc]"},
      {"def a = 0; int b = 5; return b / a", "runtime error@29 arithmetic_exception: / by zero"},
      {"def x=1.5; int y=x; y", "runtime error@17 class_cast_exception: cannot implicitly cast def [double] to int"},
      {"def x='a'; x.foo(1)",
       "runtime error@12 illegal_argument_exception: dynamic method [java.lang.String, foo/1] not found"},
  });
}

TEST(Painless, CapsLoopsNestingAndMemory) {
  const auto repeated = [](const std::string& text, int count) {
    std::string out;
    while (count-- > 0) out += text;
    return out;
  };
  EXPECT_THAT(outcome("int i = 0; try { while (i == 0) {} } catch (Exception e) {} i"),
              HasSubstr("in a loop has been reached"));
  EXPECT_THAT(outcome("int f(int x) { f(x + 1) } f(1)"), HasSubstr("stack_overflow_error"));
  EXPECT_THAT(outcome("def s = 'ab'; for (int i = 0; i < 40; i++) s += s; 1"), HasSubstr("64mb of memory"));
  EXPECT_THAT(outcome("new long[2000000000].length"), HasSubstr("64mb of memory"));
  EXPECT_THAT(outcome("boolean f(List l) { l.removeIf(x -> f(l)) } f(Collections.nCopies(999999, 0))"),
              HasSubstr("too many large collections"));
  EXPECT_THAT(outcome(repeated(" ", 70000)), StartsWith("exceeded max allowed script size"));
  for (const char* level :
       {"(", "[", "-", "!", "{", "1+", "if (true) ", "params.a ? 1 : ", "Math.abs(", "[].any(x -> "}) {
    EXPECT_THAT(outcome(repeated(level, 3000) + "1"), StartsWith("compile error")) << level;
  }
}

TEST(Painless, KeepsWhatARunPutsIntoParams) {
  VariableScript script(
      compiled("params.list.add(['n' + params.list.size()]); params.list", ScriptUse::variables, R"({"list": []})"));
  EXPECT_EQ(script.text(), "[[n0]]");
  EXPECT_EQ(script.text(), "[[n0], [n1]]");
}

TEST(Painless, BoundsValuesThatHoldThemselves) {
  for (const char* source :
       {"def l = []; l.add([l]); l", "def l = []; l.add(l); l.hashCode()", "def a = []; def b = [a]; a.add(b); a == b",
        "def s = [1].stream(); for (int i = 0; i < 99999; i++) s = s.map(x -> x); s.findFirst()",
        "def c = Comparator.naturalOrder(); for (int i = 0; i < 99999; i++) c = c.reversed(); c.compare(1, 2)",
        ("def c = Collectors.toList(); for (int i = 0; i < 99999; i++) c = Collectors.mapping(x -> x, c); "
         "[1].stream().collect(c)"),
        "def o = 1; for (int i = 0; i < 99999; i++) o = Optional.of(o); o"}) {
    EXPECT_THAT(outcome(source), HasSubstr("contains itself")) << source;
  }
}

TEST(Painless, YieldsInLongLoops) {
  VariableScript script(compiled("long t = 0; for (int i = 0; i < 20000; i++) t += i; t"));
  Fiber fiber([&] { EXPECT_EQ(script.number(), 199990000); });
  int slices = 1;
  while (fiber.resume(std::chrono::nanoseconds(0)) != Fiber::State::finished) ++slices;
  EXPECT_GT(slices, 200);
}

TEST(Painless, UpdatesKeepWhatTheyDoNotTouch) {
  Json ctx =
      Json::parse(R"({"op":"index","_source":{"z":1,"big":123456789012345678901,"tags":["a"],"f":0.1,"old":0}})");
  VariableScript(compiled("ctx._source.z += params.by; ctx._source.tags.addAll(params.tags); "
                          "ctx._source.remove('old'); ctx._source.n = ['k': 1.1f]",
                          ScriptUse::update, R"({"by": 4, "tags": ["b"]})"))
      .update(ctx);
  EXPECT_EQ(ctx["_source"].dump(), R"({"z":5,"big":123456789012345678901,"tags":["a","b"],"f":0.1,"n":{"k":1.1}})");
}

TEST(Painless, AnswersAnyJumbleOfTokensWithAResultOrA400) {
  const std::vector<std::string> pieces = {"l",
                                           "m",
                                           "s",
                                           "i",
                                           "l",
                                           "m",
                                           "1",
                                           "-1",
                                           "2.5",
                                           "'é'",
                                           "null",
                                           "true",
                                           "(",
                                           ")",
                                           "[",
                                           "]",
                                           "[l]",
                                           "[i]",
                                           "+",
                                           "/",
                                           "==",
                                           "=",
                                           "+=",
                                           "++",
                                           "?",
                                           ":",
                                           "?:",
                                           ";",
                                           ";",
                                           ",",
                                           "{",
                                           "}",
                                           "(int)",
                                           "if (i > 0)",
                                           "for (def e : l)",
                                           "return",
                                           ".size()",
                                           ".add(m)",
                                           ".remove(i)",
                                           ".k",
                                           ".keySet()",
                                           ".sort((a, b) -> 1)",
                                           ".stream()",
                                           ".substring(i)",
                                           ".put(l, m)",
                                           ".iterator()",
                                           ".next()",
                                           ".toString()",
                                           "new int[i]",
                                           "/a*/"};
  test::Random random(1);
  int results = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string source = "def l = [1, 'b']; def m = ['k': l]; def s = 'text'; int i = 1; ";
    for (int count = random.between(1, 6); count > 0; --count) source += random.pick(pieces) + " ";
    try {
      VariableScript(compiled(source)).text();
      ++results;
    } catch (const Error& error) {
      ASSERT_EQ(error.type, "script_exception") << source;
    }
  }
  EXPECT_GT(results, 200);
}

}  // namespace
}  // namespace troupe
