#include <algorithm>

#include "base/json_fields.hpp"
#include "base/utf8.hpp"
#include "http/api/mappings/endpoints.hpp"
#include "index/analysis/analysis_chain.hpp"
#include "index/analysis/analysis_registry.hpp"

namespace troupe {
namespace {

/// Turns byte offsets into offsets in UTF-16 units. It is quick for offsets that lie near each other.
class Utf16Offsets {
 public:
  explicit Utf16Offsets(std::string_view text) : text_(text) {}

  std::size_t at(std::size_t byte) {
    byte = std::min(byte, text_.size());
    const std::size_t between =
        utf8::utf16_length(text_.substr(std::min(byte, byte_), std::max(byte, byte_) - std::min(byte, byte_)));
    units_ = byte < byte_ ? units_ - between : units_ + between;
    byte_ = byte;
    return units_;
  }

 private:
  std::string_view text_;
  std::size_t byte_ = 0;
  std::size_t units_ = 0;
};

class AnalyzeRequest {
 public:
  AnalyzeRequest(const Json& body, IndexMetadataPtr index) : index_(std::move(index)) {
    JsonFields fields(body, "analyze_request");
    if (const Json* text = fields.take("text")) texts_ = text->as_strings();
    explain_ = fields.take_bool("explain").value_or(false);
    if (const Json* attributes = fields.take("attributes")) attributes_ = attributes->as_strings();
    choose_chain(fields);
    if (texts_.empty()) throw validation_error("text is missing");
    if (index_) max_tokens_ = index_->settings.integer("index.analyze.max_token_count", max_tokens_);
  }

  void write(JsonWriter& out) const {
    if (!explain_) return write_tokens(chain_, out);
    out.begin_object("detail").field("custom_analyzer", chain_.custom);
    if (chain_.custom) {
      write_steps(out);
    } else {
      write_named("analyzer", name_, chain_, out);
    }
    out.end_object();
  }

 private:
  void choose_chain(JsonFields& fields) {
    static const AnalysisRegistry built_in;
    const AnalysisRegistry& registry = index_ ? index_->mapping->analysis() : built_in;
    const auto steps = [&](std::string_view key) {
      const Json* list = fields.take(key);
      return list == nullptr ? Json::Array() : list->is_array() ? list->items() : Json::Array{*list};
    };
    const Json* tokenizer = fields.take("tokenizer");
    const Json::Array char_filters = steps("char_filter");
    const Json::Array filters = steps("filter");
    const auto analyzer = fields.take_string("analyzer");
    const auto normalizer = fields.take_string("normalizer");
    const auto field = fields.take_string("field");
    fields.finish();

    if (tokenizer != nullptr || !char_filters.empty() || !filters.empty()) {
      if (analyzer || normalizer || field) {
        throw validation_error(fmt::format("cannot define extra components on a {}", analyzer ? "named analyzer"
                                                                                     : field ? "field-specific analyzer"
                                                                                             : "named normalizer"));
      }
      chain_ = registry.assemble(tokenizer == nullptr ? Json() : *tokenizer, char_filters, filters);
    } else if (normalizer) {
      if (!index_) throw validation_error("index is required if normalizer is specified");
      use(registry.normalizer(name_ = *normalizer).get(), "failed to find normalizer under [" + name_ + ']');
    } else if (field && !analyzer) {
      use_field(*field);
    } else {
      name_ = analyzer.value_or(index_ ? "default" : "standard");
      use(registry.analyzer(name_).get(),
          fmt::format("failed to find {}analyzer [{}]", index_ ? "" : "global ", name_));
      if (index_) gap_ = chain_.position_increment_gap;
    }
  }

  void use_field(const std::string& name) {
    if (!index_) throw illegal_argument("analysis based on a specific field requires an index");
    const FieldType* field = index_->mapping->field(name);
    use(field == nullptr ? index_->mapping->analyzer("default") : field->index_analyzer(),
        "Can't process field [" + name + "], Analysis requests are only supported on tokenized fields");
    gap_ = field == nullptr ? chain_.position_increment_gap : field->traits().position_increment_gap;
    const Json definition = index_->mapping->field_definition(name, false);
    name_ = definition.find("analyzer") == nullptr ? "default" : definition.find("analyzer")->as_string();
  }

  void use(const Analyzer* analyzer, const std::string& if_missing) {
    if (analyzer == nullptr) throw illegal_argument("{}", if_missing);
    chain_ = analyzer->chain();
  }

  /// What each step has made of the texts, found by running the chain up to that step.
  void write_steps(JsonWriter& out) const {
    out.begin_array("charfilters");
    std::vector<std::string> texts = texts_;
    for (const CharFilter& filter : chain_.char_filters) {
      for (std::string& text : texts) {
        TextRewrite rewrite(text);
        filter.apply(rewrite);
        text = rewrite.finish();
      }
      out.value(Json::object({{"name", filter.name}, {"filtered_text", Json::Array(texts.begin(), texts.end())}}));
    }
    out.end_array();
    AnalysisChain so_far{chain_.char_filters, chain_.tokenizer};
    write_named("tokenizer", so_far.tokenizer.name, so_far, out);
    out.begin_array("tokenfilters");
    for (const TokenFilter& filter : chain_.filters) {
      so_far.filters.push_back(filter);
      write_named({}, filter.name, so_far, out);
    }
    out.end_array();
  }

  void write_named(std::string_view key, std::string_view name, const AnalysisChain& chain, JsonWriter& out) const {
    (key.empty() ? out.begin_object() : out.begin_object(key)).field("name", name);
    write_tokens(chain, out);
    out.end_object();
  }

  void write_tokens(const AnalysisChain& chain, JsonWriter& out) const {
    const Analyzer analyzer(chain);
    TokenStream stream;
    std::size_t first_position = 0;
    std::size_t first_offset = 0;
    std::int64_t count = 0;
    out.begin_array("tokens");
    for (const std::string& text : texts_) {
      analyzer.analyze_into(text, stream);
      if ((count += std::ssize(stream.tokens)) > max_tokens_) {
        throw Error(
            400, "illegal_state_exception",
            fmt::format(
                "The number of tokens produced by calling _analyze has exceeded the allowed maximum of [{}]. This "
                "limit can be set by changing the [index.analyze.max_token_count] index level setting.",
                max_tokens_));
      }
      Utf16Offsets starts(text);
      Utf16Offsets ends(text);
      for (const TokenSlot& token : stream.tokens) {
        out.begin_object().field("token", stream.term(token));
        out.field("start_offset", first_offset + starts.at(token.start))
            .field("end_offset", first_offset + ends.at(token.end));
        out.field("type", token_type_name(token.type)).field("position", first_position + token.position);
        if (explain_) write_attributes(stream.term(token), token, out);
        if (token.position_length > 1 && !shows("positionLength")) out.field("positionLength", token.position_length);
        out.end_object();
      }
      first_position += stream.position_count + gap_;
      first_offset += ends.at(text.size()) + chain.offset_gap;
    }
    out.end_array();
  }

  bool shows(std::string_view attribute) const {
    return explain_ && (attributes_.empty() || std::ranges::find(attributes_, attribute) != attributes_.end());
  }

  void write_attributes(std::string_view term, const TokenSlot& token, JsonWriter& out) const {
    std::string bytes;
    for (const char byte : term)
      bytes += fmt::format("{}{:x}", bytes.empty() ? "" : " ", static_cast<unsigned char>(byte));
    if (shows("bytes")) out.field("bytes", '[' + bytes + ']');
    if (shows("keyword") && (token.keyword || !attributes_.empty())) out.field("keyword", token.keyword);
    if (shows("positionLength")) out.field("positionLength", token.position_length);
    if (shows("termFrequency")) out.field("termFrequency", 1);
  }

  /// Null for none.
  IndexMetadataPtr index_;
  std::vector<std::string> texts_;
  bool explain_ = false;
  std::vector<std::string> attributes_;
  std::int64_t max_tokens_ = 10000;
  AnalysisChain chain_;
  std::string name_;
  /// The positions left empty between two texts.
  std::uint32_t gap_ = 0;
};

}  // namespace

Response analyze_text(Request& request) {
  IndexMetadataPtr index;
  if (const std::string_view name = request.text("index"); !name.empty()) {
    const std::vector<IndexEntry> found = resolve_entries(*request.state(), name, {.allow_no_indices = false});
    if (found.size() != 1)
      throw illegal_argument("[{}] has more than one index, and _analyze takes a single one", name);
    index = found.front().metadata;
  }
  JsonWriter out;
  AnalyzeRequest(request.require_json(), std::move(index)).write(out.begin_object());
  return Response::json(out.end_object());
}

}  // namespace troupe
