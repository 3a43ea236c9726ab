"""The classes of text and numbers together with the rest of the language, as scripts in applications use them."""

from reference._calls import batched, calls, step
from scenario import Step

PARAMS = {"prices": [19.99, 0.1, 5], "name": " mary-jane o'NEIL ", "url": "https://a.example/x/y?q=1&r=%20#top",
          "big": 123456789012345678901234567890, "phone": "+82 (10) 1234-5678"}
RECIPES = r"""
params.prices.stream().map(p -> BigDecimal.valueOf(p)).reduce(BigDecimal.ZERO, BigDecimal::add)
params.prices.stream().map(p -> new BigDecimal(p.toString())).max(Comparator.naturalOrder()).get()
[BigDecimal.ONE, new BigDecimal('2.5')].sum()
params.name.trim().replaceAll(/\b\w/, m -> m.group().toUpperCase())
/[\s-]+/.splitAsStream(params.name.trim()).map(String::toLowerCase).collect(Collectors.joining('_'))
params.phone.chars().filter(Character::isDigit).count()
params.phone.chars().mapToObj(c -> (char) c).filter(c -> Character.isDigit(c)).map(String::valueOf).collect(Collectors.joining())
def m = /^(?<scheme>\w+):\/\/([^\/]+)([^?#]*)/.matcher(params.url); return m.find() ? [m.namedGroup('scheme'), m.group(2), m.group(3)] : []
Map q = [:]; for (def m = /[?&](\w+)=([^&#]*)/.matcher(params.url); m.find();) q[m.group(1)] = m.group(2); return q
def p = /a/i; return ['A', 'b'].findAll(s -> p.matcher(s).matches())
Pattern p = /\d+/; return params.phone =~ p
['1', '22'].stream().map(Integer::parseInt).reduce(0, Integer::max)
['1.5', '2'].stream().mapToDouble(Double::parseDouble).map(Math::sqrt).max().getAsDouble()
['b', 'A', 'a'].stream().sorted(String::compareToIgnoreCase).collect(Collectors.toList())
['ab', ''].stream().map(String::length).collect(Collectors.toList())
['a', 'b'].stream().collect(StringBuilder::new, StringBuilder::append, StringBuilder::append).reverse().toString()
String s = params.url; return s.substring(s.lastIndexOf('/') + 1, s.indexOf('?'))
def s = params.url; return [s.empty, s.length(), s.charAt(0) == (char) 'h', s.charAt(1) + 1, '' + s.charAt(2) + 1]
StringBuilder b = new StringBuilder(); for (char c : '한a'.toCharArray()) b.append(Integer.toHexString(c)).append((char) ' '); return b
CharSequence s = new StringBuilder('abc'); return [s.length(), s.charAt(1), 'xabc'.contains(s), s + 'd', s == 'abc']
int code = '한'.charAt(0) - 0xAC00; return [code / 588, code % 588 / 28, String.valueOf((char) (0x1100 + code / 588))]
/\p{M}/.matcher(Normalizer.normalize('Crème brûlée', Normalizer.Form.NFD)).replaceAll('')
Math.round(params.prices[0] * 100.0) / 100.0 + Math.max(params.prices[2], 1) + Math.floor(-0.5)
String.format('%05d|%-6s|%.1f%%', new def[] {params.prices[2], 'ab', params.prices[1] * 100})
String.format('%s %s', new def[] {params.prices, params.big})
[params.big.mod(BigInteger.valueOf(97)), params.big instanceof BigInteger, params.big.toString(36), params.big.doubleValue()]
Number n = new BigDecimal('7.9'); return [n.intValue(), n instanceof Comparable, n == new BigDecimal('7.9'), n == new BigDecimal('7.90')]
BigDecimal.ONE + BigDecimal.ONE.toString()
[d(BigInteger.TEN) / 4, d(new BigDecimal('7.9')) * 2.0, d(new BigDecimal('7.9')) * 2f, d(BigDecimal.TEN) > 9.5]
[new BigDecimal('7.9') == new BigDecimal('7.90'), d(BigDecimal.ONE) == 1]
d(BigDecimal.ONE) > d(BigDecimal.ZERO)
Map m = [BigInteger.TEN: 1, new BigDecimal('1.50'): 2, 'x': 3]; return [m, m[BigInteger.valueOf(10)]]
try { return Integer.parseInt(params.phone) } catch (NumberFormatException e) { return e.getMessage() }
try { return Double.parseDouble('x') } catch (IllegalArgumentException e) { return e.message }
try { return 'abc'.substring(2, 1) } catch (IndexOutOfBoundsException e) { return e.message }
try { return /a/.matcher('b').group() } catch (IllegalStateException e) { return e.message }
try { return BigDecimal.ONE.divide(new BigDecimal('3')) } catch (ArithmeticException e) { return e.message }
try { return new DecimalFormat('#').parse('x') } catch (ParseException e) { return e.message }
def f = NumberFormat.getInstance(Locale.US); f.maximumFractionDigits = 1; return f.format(params.prices[0])
def f = new DecimalFormat('#,##0.00'); f.roundingMode = RoundingMode.FLOOR; return [f.format(1234.999), f.groupingUsed]
Character c = Character.valueOf((char) 'a'); Integer i = Integer.valueOf(97); return [c.equals(i), c.hashCode(), c.toString()]
'a\\b\'c'.replace('\\', '/').splitOnToken('/').length
""".strip().splitlines()
NAMED = """ROOT ENGLISH US UK CANADA CANADA_FRENCH FRENCH FRANCE GERMAN GERMANY ITALIAN ITALY JAPANESE JAPAN KOREAN KOREA
    CHINESE CHINA PRC SIMPLIFIED_CHINESE TAIWAN TRADITIONAL_CHINESE"""
LOCALE_POOLS = {"Locale": ["Locale.KOREA", "Locale.GERMAN", "Locale.US", "Locale.forLanguageTag('pt-BR')"],
                "String": ["'de'", "'FR'", "''"], "tag": ["'zh-Hant-TW'", "'EN-us'", "''", "'de_DE'"]}


def snippets():
    yield from RECIPES
    yield f"[{', '.join(f'Locale.{name}' for name in NAMED.split())}, Locale.getDefault()]"
    yield from calls("Locale", """(String); (String,String); (String,String,String); static Locale forLanguageTag(tag)
        String getLanguage(); String getCountry(); String getVariant(); String getScript(); String toLanguageTag()
        String getDisplayLanguage(); String getDisplayLanguage(Locale); String getDisplayCountry()
        String getDisplayCountry(Locale)""", LOCALE_POOLS, each=4, misfits=0)


def steps():
    yield from batched(snippets(), params=PARAMS)
    # Java has this method, and Painless forgets it.
    extra = step(["Integer.sum(Integer.MAX_VALUE, 1)"])
    yield Step(extra.method, extra.path, extra.body, extra.view, expected=["Integer -2147483648"])
