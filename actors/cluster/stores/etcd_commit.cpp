#include "actors/cluster/stores/etcd_commit.hpp"

#include <spdlog/spdlog.h>

#include <utility>
#include <vector>

#include "actors/cluster/stores/etcd_image.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

class EtcdTransaction {
 public:
  explicit EtcdTransaction(const std::string& root) : root_(root) {}

  /// Empty stands for a cell that does not exist.
  void expect(const std::string& cell, const std::string& value) {
    Json compare = value.empty() ? etcd_key(root_ + cell) : etcd_pair(root_ + cell, value);
    compare["target"] = value.empty() ? "CREATE" : "VALUE";
    compares_.push_back(std::move(compare));
  }

  void expect_any(const std::string& cell) {
    compares_.push_back(etcd_key(root_ + cell, {{"target", "CREATE"}, {"result", "GREATER"}, {"create_revision", 0}}));
  }

  /// Returns false, and does nothing, if the transaction is full.
  bool try_set(const std::string& cell, const std::optional<std::string>& value) {
    const std::size_t size = root_.size() + cell.size() + (value ? value->size() : 0);
    if (!writes_.empty() && (writes_.size() >= most_etcd_cells || bytes_ + size > most_etcd_bytes)) return false;
    bytes_ += size;
    set(cell, value);
    return true;
  }

  void set(const std::string& cell, const std::optional<std::string>& value) {
    value ? add("request_put", etcd_pair(root_ + cell, *value)) : add("request_delete_range", etcd_key(root_ + cell));
  }

  /// Also those of commits that have lost to another, or whose authors have died.
  void remove_journals() { add("request_delete_range", etcd_prefix(root_ + "staged/")); }

  bool send(EtcdGateway& gateway) {
    const Json request = Json::object({{"compare", std::move(compares_)}, {"success", std::move(writes_)}});
    return gateway.post("/v3/kv/txn", request)["succeeded"] == true;
  }

 private:
  void add(const char* kind, Json request) { writes_.push_back(Json::object({{kind, std::move(request)}})); }

  const std::string& root_;
  Json::Array compares_;
  Json::Array writes_;
  std::size_t bytes_ = 0;
};

/// When it returns, the journal is gone. Several nodes may do this at once.
void fold_journal(EtcdGateway& gateway, const std::string& root, const std::string& commit, const EntryChanges& cells) {
  for (auto cell = cells.begin(); cell != cells.end();) {
    EtcdTransaction batch(root);
    batch.expect_any(EtcdImage::journal_cell(commit, 0));
    while (cell != cells.end() && batch.try_set(cell->first, cell->second)) ++cell;
    if (cell == cells.end()) batch.remove_journals();
    if (!batch.send(gateway)) return;
  }
}

}  // namespace

bool EtcdCommit::send(EtcdGateway& gateway, const std::string& root) const {
  if (base_journal) fold_journal(gateway, root, base, *base_journal);
  const std::string name = random_uuid();
  const auto on_base = [&] {
    EtcdTransaction transaction(root);
    transaction.expect("live/version", base_version == 0 ? "" : std::to_string(base_version));
    transaction.expect("commit", base);
    return transaction;
  };
  const auto conclude = [&](EtcdTransaction& transaction) {
    transaction.set("live/version", std::to_string(version));
    transaction.set("commit", name);
    return transaction.send(gateway);
  };

  EtcdTransaction whole = on_base();
  auto unsent = cells.begin();
  while (unsent != cells.end() && whole.try_set(unsent->first, unsent->second)) ++unsent;
  if (unsent == cells.end()) {
    whole.remove_journals();
    return conclude(whole);
  }

  const auto pieces = EtcdImage::journal_cells(name, cells);
  for (std::size_t number = pieces.size(); number-- > 0;) {
    EtcdTransaction staging = on_base();
    staging.set(pieces[number].first, pieces[number].second);
    if (!(number == 0 ? conclude(staging) : staging.send(gateway))) return false;
  }
  try {
    fold_journal(gateway, root, name, cells);
  } catch (const Error& error) {
    spdlog::debug("the next commit folds this one's journal in: {}", error.reason);
  }
  return true;
}

}  // namespace troupe
