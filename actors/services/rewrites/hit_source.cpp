#include "actors/services/rewrites/hit_source.hpp"

#include <utility>

#include "base/fiber.hpp"
#include "base/number_text.hpp"
#include "index/source/source_text.hpp"

namespace troupe {
namespace {

class LocalScroll final : public HitSource {
 public:
  LocalScroll(SearchService& searches, Search search) : searches_(searches), search_(std::move(search)) {}
  LocalScroll(const LocalScroll&) = delete;
  LocalScroll& operator=(const LocalScroll&) = delete;

  ~LocalScroll() override {
    if (!id_.empty()) searches_.release(id_);
  }

  HitPage next(std::chrono::nanoseconds keep_alive) override {
    search_.scroll = keep_alive;
    const SearchResult result = id_.empty() ? searches_.search(search_) : searches_.scroll(id_, keep_alive);
    if (!result.scroll_id.empty()) id_ = result.scroll_id;
    HitPage page{result.total ? result.total->value : 0, result.timed_out, {}, {}};
    for (const ShardFailure& failure : result.failures) page.failures.push_back(failure.to_json());
    Pacer pacer;
    for (const SearchResult::FetchedHit& hit : result.hits) {
      page.hits.push_back(ScrolledHit::parse('{' + hit.members + '}'));
      pacer.tick(16);
    }
    return page;
  }

 private:
  SearchService& searches_;
  Search search_;
  std::string id_;
};

}  // namespace

ScrolledHit ScrolledHit::parse(std::string_view hit) {
  ScrolledHit parsed;
  Stamp& stamp = parsed.document.stamp;
  for (SourceCursor member(hit); member.next();) {
    const std::string_view key = member.key();
    const auto number = [&] { return parse_number<std::int64_t>(member.value()).value_or(0); };
    if (key == "_source") parsed.document.source = member.value();
    if (key == "_index") parsed.index = source_scalar_text(member.value());
    if (key == "_id") parsed.id = source_scalar_text(member.value());
    if (key == "_routing") parsed.document.routing = source_scalar_text(member.value());
    if (key == "_version") stamp.version = number();
    if (key == "_seq_no") stamp.seq_no = number();
    if (key == "_primary_term") stamp.primary_term = number();
  }
  return parsed;
}

std::unique_ptr<HitSource> scroll_locally(SearchService& searches, Search search) {
  return std::make_unique<LocalScroll>(searches, std::move(search));
}

}  // namespace troupe
