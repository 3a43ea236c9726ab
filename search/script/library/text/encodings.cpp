// Base64, and the digests of a `String`.

#include "search/script/library/text/encodings.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <openssl/evp.h>

#include "base/utf8.hpp"
#include "search/script/library/numbers/primitives.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass base64_encoder_class{"java.util.Base64.Encoder", ""};
constexpr ObjectClass base64_decoder_class{"java.util.Base64.Decoder", ""};

enum class Base64Style : std::uint8_t { basic, url, mime };

class Base64Coder final : public Object {
 public:
  static constexpr std::string_view java_name = "java.util.Base64";

  Base64Coder(const ObjectClass& type, Base64Style style, bool pads = true) : type(type), style(style), pads(pads) {}
  const ObjectClass& java_class() const override { return type; }

  const ObjectClass& type;
  Base64Style style;
  bool pads;
};

std::string encode_base64(const std::string& bytes, Base64Style style = Base64Style::basic, bool pads = true) {
  std::string text = style == Base64Style::url ? absl::WebSafeBase64Escape(bytes) : absl::Base64Escape(bytes);
  text.resize(pads ? (bytes.size() + 2) / 3 * 4 : (bytes.size() * 4 + 2) / 3, '=');
  if (style != Base64Style::mime) return text;
  constexpr std::size_t line = 76;
  std::string lines;
  for (std::size_t at = 0; at < text.size(); at += line) lines.append(at == 0 ? "" : "\r\n").append(text, at, line);
  return lines;
}

std::string decode_base64(std::string_view text, Base64Style style = Base64Style::basic) {
  const std::string_view signs = style == Base64Style::url ? "-_" : "+/";
  std::string digits;
  std::size_t padding = 0;
  for (const char c : text) {
    const bool is_digit = absl::ascii_isalnum(c) || signs.find(c) != std::string_view::npos;
    if (c == '=') {
      ++padding;
    } else if (is_digit && padding == 0) {
      digits += c;
    } else if (is_digit || style != Base64Style::mime) {
      throw illegal_argument("Illegal base64 character {:x}", static_cast<unsigned char>(c));
    }
  }
  // Padding is optional, but there is no half of it.
  const std::size_t wanted = -digits.size() % 4;
  const bool fits =
      padding == 0 || padding == wanted || (style == Base64Style::mime && wanted != 0 && padding > wanted);
  std::string bytes;
  if (!fits || !(style == Base64Style::url ? absl::WebSafeBase64Unescape(digits, &bytes)
                                           : absl::Base64Unescape(digits, &bytes))) {
    throw illegal_argument("Input byte array has wrong 4-byte ending unit");
  }
  return bytes;
}

/// As `getBytes(UTF_8)`.
std::string utf8_bytes(const Call& c) {
  c.meter().spend(c[0].size);
  return well_formed(std::string(c.text(0)), '?');
}

Value decode_base64_text(const Call& c) {
  const std::string bytes = decode_base64(utf8_bytes(c));
  std::string text;
  for (std::size_t at = 0; at < bytes.size();) utf8::append(text, utf8::next(bytes, at));
  return c.heap().copy(text);
}

Value decode_base64_bytes(const Call& c) {
  c.meter().spend(c[1].size);
  const std::string bytes = decode_base64(c.text(1), c.object<Base64Coder>(0).style);
  const Value array = make_array(c.heap(), Type::int8);
  array.as<List>().items.reserve(bytes.size());
  for (const char byte : bytes) array.as<List>().items.push_back(primitive_value(static_cast<std::int8_t>(byte)));
  return array;
}

Value encode_base64_bytes(const Call& c) {
  const auto& coder = c.object<Base64Coder>(0);
  return c.heap().copy(encode_base64(bytes_of(c, 1), coder.style, coder.pads));
}

template <const ObjectClass& type, Base64Style style>
Value base64_coder(const Call& /*call*/) {
  static const Base64Coder coder(type, style);
  return object_value(coder);
}

Value hex_digest(const Call& c, const char* algorithm) {
  return c.heap().copy(absl::BytesToHexString(digest_of(utf8_bytes(c), algorithm, c.meter())));
}

constexpr Builtin encoding_table[] = {
    {"encodeBase64/0", string_receiver, [](const Call& c) { return c.heap().copy(encode_base64(utf8_bytes(c))); },
     Type::string},
    {"decodeBase64/0", string_receiver, decode_base64_text, Type::string},
    {"sha1/0", string_receiver, [](const Call& c) { return hex_digest(c, "SHA1"); }, Type::string},
    {"sha256/0", string_receiver, [](const Call& c) { return hex_digest(c, "SHA256"); }, Type::string},

    {"Base64.getEncoder/0", no_receiver, base64_coder<base64_encoder_class, Base64Style::basic>},
    {"Base64.getUrlEncoder/0", no_receiver, base64_coder<base64_encoder_class, Base64Style::url>},
    {"Base64.getMimeEncoder/0", no_receiver, base64_coder<base64_encoder_class, Base64Style::mime>},
    {"Base64.getDecoder/0", no_receiver, base64_coder<base64_decoder_class, Base64Style::basic>},
    {"Base64.getUrlDecoder/0", no_receiver, base64_coder<base64_decoder_class, Base64Style::url>},
    {"Base64.getMimeDecoder/0", no_receiver, base64_coder<base64_decoder_class, Base64Style::mime>},
    {"withoutPadding/0", "Base64.Encoder",
     [](const Call& c) {
       return make_object<Base64Coder>(c.heap(), base64_encoder_class, c.object<Base64Coder>(0).style, false);
     }},
    {"encodeToString/1", "Base64.Encoder", encode_base64_bytes, Type::string},
    {"decode/1", "Base64.Decoder", decode_base64_bytes},
};

}  // namespace

Package encoding_package() { return {{encoding_table}, {&base64_encoder_class, &base64_decoder_class}}; }

std::string bytes_of(const Call& c, std::size_t index) {
  const Values& items = array_of(c, index, Type::int8).items;
  c.meter().spend(items.size());
  std::string bytes;
  for (const Value item : items) bytes += static_cast<char>(item.bits);
  return bytes;
}

std::string digest_of(std::string_view bytes, const char* algorithm, Meter& meter) {
  meter.spend(200 + bytes.size());
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  std::size_t size = 0;
  if (EVP_Q_digest(nullptr, algorithm, nullptr, bytes.data(), bytes.size(), digest.data(), &size) != 1) {
    throw illegal_state("OpenSSL cannot compute [{}]", algorithm);
  }
  return {digest.begin(), digest.begin() + size};
}

}  // namespace troupe::painless
