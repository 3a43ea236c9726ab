#include "search/aggregations/terms/text_keys.hpp"

#include "index/mapping/mapping.hpp"
#include "index/source/source_text.hpp"
#include "search/aggregations/values/term_keys.hpp"

namespace troupe::aggs {
namespace {

class TextKeys final : public InternedKeys {
 public:
  TextKeys(const BoundValues& values, std::vector<std::string> paths, bool drop_duplicates)
      : field_(values.field),
        rules_(values.scope.shard.mapping().source()),
        paths_(std::move(paths)),
        drop_duplicates_(drop_duplicates) {
    if (field_ != nullptr && paths_.empty()) paths_ = values.scope.shard.mapping().source_paths(field_->name());
  }

  Values<Code> read(const Block& block) override {
    start();
    const Bitset* roots = block.segment().segment->roots();
    for (std::uint32_t place = 0; field_ != nullptr && place < block.size(); ++place, checkpoint()) {
      const DocId doc = block.docs()[place];
      if (roots != nullptr && !roots->test(doc))
        throw illegal_argument("[significant_text] cannot read nested documents");
      const std::string source = rules_.visible(block.segment().segment->source(doc));
      std::vector<std::string_view> values;
      for (const std::string& path : paths_) find_source_items(source, path, values);
      for (const std::string_view value : values) {
        if (!value.starts_with('{')) add_words(place, block.owner_at(place), Json::parse(value).as_string());
      }
    }
    return added();
  }

 private:
  static constexpr std::size_t run_length = 6;

  void add_words(std::uint32_t place, BucketId owner, const std::string& text) {
    if (field_->index_analyzer() == nullptr) return add(place, text);
    const std::vector<Token> tokens = field_->index_analyzer()->analyze(text);
    std::size_t dropped_until = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (drop_duplicates_ && i + run_length <= tokens.size()) {
        std::uint64_t hash = 0;
        for (const Token& token : std::span(tokens).subspan(i, run_length)) hash = hash_bytes(token.term, hash);
        const BucketId known = runs_.size();
        if (runs_.add(owner, hash) < known) dropped_until = i + run_length;
      }
      if (i >= dropped_until) add(place, tokens[i].term);
    }
  }

  const FieldType* field_;
  const SourceRules& rules_;
  std::vector<std::string> paths_;
  bool drop_duplicates_;
  /// The hashes of the runs seen so far.
  BucketIndex runs_;
};

}  // namespace

KeySourcePtr text_keys(const BoundValues& values, std::vector<std::string> source_paths, bool drop_duplicates) {
  return std::make_unique<TextKeys>(values, std::move(source_paths), drop_duplicates);
}

}  // namespace troupe::aggs
