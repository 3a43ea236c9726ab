#pragma once

namespace troupe {

class CheckpointReader;
class ClusterView;
class DocumentService;
class IndexService;
class SearchService;
class ShardOrders;

/// What a transform reads its source and writes its target with.
struct TransformTools {
  const ClusterView& cluster;
  const ShardOrders& shards;
  SearchService& searches;
  IndexService& indices;
  const DocumentService& documents;
  const CheckpointReader& checkpoints;
};

}  // namespace troupe
