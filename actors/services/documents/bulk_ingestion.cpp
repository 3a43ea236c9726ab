#include "actors/services/documents/bulk_ingestion.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

#include "actors/services/documents/ingested_write.hpp"
#include "actors/services/ingest/index_pipelines.hpp"
#include "actors/services/ingest/ingest_service.hpp"
#include "base/pacing.hpp"

namespace troupe {
namespace {

using ingest::IndexPipelines;

/// Looks up each name once.
class PipelinesByName {
 public:
  explicit PipelinesByName(ClusterStatePtr state) : state_(std::move(state)) {}

  /// Throws what a write to that name would get.
  const IndexPipelines& of(std::string_view name) {
    if (last_ == known_.end() || last_->first != name) last_ = known_.find(name);
    if (last_ == known_.end()) last_ = known_.emplace(name, look_up(name)).first;
    last_->second.throw_if_failed();
    return last_->second.value;
  }

 private:
  Result<IndexPipelines> look_up(std::string_view name) const {
    checkpoint();
    try {
      return IndexPipelines::of(*state_, name);
    } catch (const Error& error) {
      return error;
    }
  }

  ClusterStatePtr state_;
  std::map<std::string, Result<IndexPipelines>, std::less<>> known_;
  decltype(known_)::iterator last_ = known_.end();
};

bool brings_document(const BulkItem& item) {
  if (item.update) return item.update->upserts() && !item.update->ingests_result;
  return item.action != WriteAction::remove;
}

/// Empty for none.
std::string_view first_pipeline(const BulkItem& item, const IndexPipelines& of_index) {
  if (item.pipeline.empty()) return of_index.by_default;
  return item.pipeline == ingest::no_pipeline ? std::string_view() : item.pipeline;
}

/// One job's part of a bulk.
class ItemIngestion {
 public:
  ItemIngestion(const IngestService& ingest, Bulk& texts)
      : session_(ingest.open_session()), pipelines_(ingest.state()), texts_(texts) {}

  void run(BulkItem& item) {
    try {
      const Refusable alone;
      item.update ? run_upsert(item, *item.update) : run_write(item);
    } catch (const Error& error) {
      item.error = std::make_shared<Error>(error);
    } catch (const OverBudget&) {
      if (!refusal_) refusal_ = std::make_shared<Error>(Error::current());
      item.error = refusal_;
    }
  }

 private:
  void run_write(BulkItem& item) {
    IngestedWrite write(session_, item, parse_ingested(item.source));
    write.run(first_pipeline(item, pipelines_.of(item.index)));
    // This also asks for the right to write there.
    if (!write.dropped()) write.run_final(pipelines_.of(write.index()).last);
    item.dropped = write.dropped();
    if (!item.dropped) write.apply_to(item, texts_);
  }

  /// An update stays with its document, whatever becomes of the metadata.
  void run_upsert(BulkItem& item, DocumentUpdate& update) {
    Json& source = update.doc_as_upsert ? update.doc : update.upsert;
    const IndexPipelines& of_index = pipelines_.of(item.index);
    IngestedWrite write(session_, item, std::move(source));
    // In OpenSearch, a request's pipeline is for `upsert` alone.
    write.run(update.doc_as_upsert ? of_index.by_default : first_pipeline(item, of_index));
    write.run(of_index.last);
    item.dropped = write.dropped();
    source = std::move(write).source();
  }

  ingest::Session session_;
  PipelinesByName pipelines_;
  Bulk& texts_;
  /// Shared by the items for which there was no memory.
  std::shared_ptr<const Error> refusal_;
};

std::vector<BulkItem*> items_with_pipelines(const IngestService& ingest, Bulk& bulk) {
  PipelinesByName pipelines(ingest.state());
  std::vector<BulkItem*> items;
  for (BulkItem& item : paced(bulk.items)) {
    if (item.error || !brings_document(item)) continue;
    try {
      const IndexPipelines& of_index = pipelines.of(item.index);
      if (!of_index.last.empty() || !of_index.by_default.empty() || !first_pipeline(item, of_index).empty())
        items.push_back(&item);
    } catch (const Error& error) {
      item.error = std::make_shared<Error>(error);
      checkpoint();
    }
  }
  return items;
}

}  // namespace

void ingest_bulk(const IngestService& ingest, Bulk& bulk) {
  const std::vector<BulkItem*> items = items_with_pipelines(ingest, bulk);
  if (items.empty()) return;
  const auto start = std::chrono::steady_clock::now();
  constexpr std::size_t stretch = 64;
  const std::size_t workers = std::min(1 + (items.size() - 1) / stretch, this_job::runtime().loop_count());
  const auto texts = std::make_shared<std::vector<Bulk>>(workers);
  bulk.keep(texts);
  std::atomic<std::size_t> next = 0;
  // From here on, want of memory fails single items.
  Spending::commit();
  this_job::in_parallel(workers, workers, [&](std::size_t worker) {
    if (workers > 1) this_job::give_way();
    ItemIngestion ingestion(ingest, (*texts)[worker]);
    for (std::size_t at = 0; (at = next.fetch_add(stretch)) < items.size();) {
      for (BulkItem* item : paced(std::span(items).subspan(at, std::min(stretch, items.size() - at)), 32))
        ingestion.run(*item);
      checkpoint();
    }
  });
  bulk.ingest_time = std::chrono::steady_clock::now() - start;
}

void ingest_change(const IngestService& ingest, const IndexMetadata& index, const BulkItem& item,
                   DocumentUpdate::Change& change) {
  using Kind = DocumentUpdate::Change::Kind;
  const IndexPipelines pipelines = IndexPipelines::of(index.settings);
  if (change.kind != Kind::write || (pipelines.by_default.empty() && pipelines.last.empty())) return;
  ingest::Session session = ingest.open_session();
  IngestedWrite write(session, {.index = index.name, .id = item.id, .routing = item.routing},
                      parse_ingested(change.source));
  write.run(pipelines.by_default);
  write.run(pipelines.last);
  change = write.dropped() ? DocumentUpdate::Change()
                           : DocumentUpdate::Change{Kind::write, std::move(write).source().dump()};
}

}  // namespace troupe
