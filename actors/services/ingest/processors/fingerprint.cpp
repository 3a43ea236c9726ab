#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "actors/services/ingest/processor.hpp"
#include "base/utf8.hpp"

namespace troupe::ingest {
namespace {

using DigestedValues = std::map<std::string, const Json*>;

void add_leaves(const std::string& name, const Json& value, DigestedValues& leaves, IngestDocument& document) {
  document.spend(32 + name.size());
  if (!value.is_object()) return void(leaves[name] = &value);
  for (const JsonMember& member : value.members()) add_leaves(name + '.' + member.key, member.value, leaves, document);
}

std::string base64_digest(const EVP_MD* method, std::string_view text) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const auto check = [](int result) {
    if (result != 1) throw illegal_state("OpenSSL cannot compute the fingerprint");
  };
  check(context ? EVP_DigestInit_ex(context.get(), method, nullptr) : 0);
  for_each_piece(text,
                 [&](std::string_view piece) { check(EVP_DigestUpdate(context.get(), piece.data(), piece.size())); });
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  check(EVP_DigestFinal_ex(context.get(), digest.data(), &size));
  return absl::Base64Escape({reinterpret_cast<const char*>(digest.data()), size});
}

class Fingerprint {
 public:
  explicit Fingerprint(ProcessorOptions& options)
      : fields_(take_names(options, "fields")),
        excluded_(take_names(options, "exclude_fields")),
        method_name_(options.text("hash_method", "SHA-1@2.16.0")),
        target_(options.text("target_field", "fingerprint")),
        ignore_missing_(options.flag("ignore_missing")) {
    if (!fields_.empty() && !excluded_.empty())
      throw bad_option("fields", "either fields or exclude_fields can be set");
    const std::map<std::string, const EVP_MD*> methods = {{"MD5@2.16.0", EVP_md5()},
                                                          {"SHA-1@2.16.0", EVP_sha1()},
                                                          {"SHA-256@2.16.0", EVP_sha256()},
                                                          {"SHA3-256@2.16.0", EVP_sha3_256()}};
    const auto found = methods.find(absl::AsciiStrToUpper(method_name_));
    if (found == methods.end())
      throw bad_option("hash_method",
                       "hash method must be MD5@2.16.0, SHA-1@2.16.0, SHA-256@2.16.0 or SHA3-256@2.16.0");
    method_ = found->second;
  }

  /// Of "|name|length:value" for each value, in the order of the names, and a last "|".
  void operator()(IngestDocument& document) const {
    std::string text;
    for (const auto& [field, value] : chosen(document)) {
      DigestedValues leaves;
      add_leaves(field, *value, leaves, document);
      for (const auto& [name, leaf] : leaves) {
        const std::string printed = java_printed(*leaf);
        document.spend(32 + printed.size());
        append_paced(text, fmt::format("|{}|{}:", name, utf8::utf16_length(printed)));
        append_paced(text, printed);
      }
    }
    if (!text.empty()) document.set(target_, method_name_ + ':' + base64_digest(method_, text += '|'));
  }

 private:
  static std::set<std::string> take_names(ProcessorOptions& options, std::string_view key) {
    std::set<std::string> names;
    for (const std::string& name : paced(options.texts(key), 8)) {
      if (name.empty()) throw bad_option(key, "field name cannot be null nor empty");
      names.insert(name);
    }
    return names;
  }

  DigestedValues chosen(IngestDocument& document) const {
    DigestedValues values;
    const auto choose = [&](const std::string& field) {
      if (is_metadata_field(field) || excluded_.contains(field)) return;
      if (const Json* value = document.find(FieldPath(field))) {
        values[field] = value;
      } else if (!ignore_missing_) {
        throw illegal_argument("field [{}] doesn't exist", field);
      }
    };
    for (const std::string& field : fields_) choose(field);
    if (!fields_.empty()) return values;
    // As in OpenSearch, a name with a dot is a path here too.
    for (const JsonMember& member : document.fields.members()) choose(member.key);
    return values;
  }

  std::set<std::string> fields_;
  std::set<std::string> excluded_;
  std::string method_name_;
  const EVP_MD* method_ = nullptr;
  FieldPath target_;
  bool ignore_missing_;
};

}  // namespace

Processor make_fingerprint(ProcessorOptions& options) { return Fingerprint(options); }

}  // namespace troupe::ingest
