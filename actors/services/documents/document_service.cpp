#include "actors/services/documents/document_service.hpp"

#include <algorithm>
#include <map>

#include "actors/services/documents/bulk_ingestion.hpp"
#include "actors/services/documents/generated_ids.hpp"
#include "actors/services/documents/primary_writes.hpp"
#include "actors/services/documents/stream_writes.hpp"
#include "actors/services/documents/validation.hpp"
#include "actors/services/indices/index_service.hpp"
#include "actors/shards/document_routing.hpp"
#include "actors/shards/shard_reads.hpp"
#include "base/fiber.hpp"
#include "index/shard/routing.hpp"

namespace troupe {
namespace {

bool lacks_id(const BulkItem& item) { return item.id.empty() && item.goes_on(); }

void generate_missing_ids(Bulk& bulk) {
  const std::size_t count = std::count_if(bulk.items.begin(), bulk.items.end(), lacks_id);
  if (count == 0) return;
  std::string_view ids = bulk.keep(generate_ids(count));
  for (BulkItem& item : bulk.items) {
    if (!lacks_id(item)) continue;
    item.id = ids.substr(0, generated_id_bytes);
    ids.remove_prefix(generated_id_bytes);
    // The id is new; and a write that is sent again after a failover must not conflict with itself.
    item.condition = {};
  }
}

/// A delete creates its index only to keep an external version.
bool creates_index(const BulkItem& item) {
  const WriteCondition::Kind kind = item.condition.kind;
  return !item.require_alias && (item.action != WriteAction::remove || kind == WriteCondition::Kind::external ||
                                 kind == WriteCondition::Kind::external_gte);
}

/// Sorts a bulk's items by shard, resolving each name once.
class BulkRouter {
 public:
  /// The items for one index.
  struct Destination {
    explicit Destination(IndexEntry entry) : index(std::move(entry)), router(*index.metadata) {}

    IndexEntry index;
    ShardRouter router;
    std::vector<std::vector<BulkItem*>> by_shard{index.metadata->shard_count};
  };

  BulkRouter(const ClusterView& cluster, IndexService& indices, Bulk& bulk)
      : cluster_(cluster), indices_(indices), bulk_(bulk) {}

  std::map<std::string, Destination> route() && {
    Pacer pacer;
    for (const BulkItem& item : bulk_.items) {
      if (item.goes_on()) name(item.index).create |= creates_index(item);
      pacer.tick();
    }
    for (auto& [text, name] : names_) {
      const Refusable though_indices_were_created;
      resolve(text, name);
      checkpoint();
    }
    for (BulkItem& item : bulk_.items) {
      try {
        if (item.goes_on()) place(item, name(item.index));
      } catch (const Error& error) {
        item.error = std::make_shared<Error>(error);
      }
      pacer.tick(2);
    }
    return std::move(by_uuid_);
  }

 private:
  /// An index or an alias, as items call it.
  struct Name {
    bool create = false;
    bool is_alias = false;
    std::shared_ptr<const Error> error;
    Destination* destination = nullptr;
    std::string_view alias_routing;
  };

  Name& name(std::string_view text) {
    if (last_ == names_.end() || last_->first != text) last_ = names_.try_emplace(text).first;
    return last_->second;
  }

  void resolve(std::string_view text, Name& name) {
    name.is_alias = cluster_.state()->aliases.contains(text);
    try {
      DocumentTarget target = indices_.resolve_for_write(text, name.create);
      name.destination = &by_uuid_.try_emplace(target.index.metadata->uuid, target.index).first->second;
      name.alias_routing = bulk_.keep(std::move(target.routing));
    } catch (const Error& error) {
      name.error = std::make_shared<Error>(error);
    }
  }

  void place(BulkItem& item, const Name& name) {
    if (item.require_alias && !name.is_alias) {
      Error error = index_not_found(item.index);
      error.reason += fmt::format(" and [require_alias] request flag is [true] and [{}] is not an alias", item.index);
      throw std::move(error);
    }
    item.error = name.error;
    if (item.error) return;
    if (item.routing.empty()) {
      item.routing = name.alias_routing;
    } else if (!name.alias_routing.empty() && item.routing != name.alias_routing) {
      // This throws unless the alias has just changed.
      resolve_for_write(*cluster_.state(), item.index, item.routing);
    }
    Destination& destination = *name.destination;
    item.target = destination.index.metadata.get();
    if (!item.target->data_stream.empty()) check_stream_write(item);
    if (item.routing.empty() && item.target->mapping->routing_required()) throw routing_missing(*item.target, item.id);
    destination.by_shard[destination.router.shard_of(item.id, item.routing)].push_back(&item);
  }

  const ClusterView& cluster_;
  IndexService& indices_;
  Bulk& bulk_;
  std::map<std::string_view, Name> names_;
  std::map<std::string_view, Name>::iterator last_ = names_.end();
  std::map<std::string, Destination> by_uuid_;
};

}  // namespace

void DocumentService::write(Bulk& bulk, const WriteOptions& options) const {
  const this_job::Cancellable not_now(false);
  std::vector<ShardItems> shards;
  {
    const Refusable before_any_write;
    validate_items(bulk.items);
    ingest_bulk(ingest_, bulk);
    generate_missing_ids(bulk);
    for (auto& [uuid, destination] : BulkRouter(cluster_, indices_, bulk).route()) {
      bulk.keep(destination.index.metadata);
      for (std::uint32_t shard = 0; shard < destination.by_shard.size(); ++shard) {
        if (destination.by_shard[shard].empty()) continue;
        shards.push_back(
            {ShardAddress::of(*destination.index.metadata, shard), std::move(destination.by_shard[shard])});
      }
    }
  }
  Spending::commit();
  primaries_.write(std::move(shards), options);
}

FetchedDocument DocumentService::get(const DocumentName& name, const GetOptions& options) const {
  const DocumentTarget target = resolve_for_read(*cluster_.state(), name.index, name.routing);
  auto document = reads_.get(target, name.id, options);
  if (document && name.version) require_version(target, name.id, document->stamp.version, *name.version);
  return {target.index.metadata, std::move(document)};
}

}  // namespace troupe
