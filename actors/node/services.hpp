#pragma once

namespace troupe {

class AliasService;
class AllocationService;
class BackgroundTasks;
class ClusterView;
class DataStreamService;
class DefinitionTrials;
class DocumentService;
class HealthService;
class IndexPolicyService;
class IndexService;
class IngestService;
class InspectionService;
class MaintenanceService;
class RewriteService;
class RolloverService;
class ScriptService;
class SearchService;
class SettingsService;
class SnapshotPolicyService;
class SnapshotService;
class StatsService;
class TaskList;
class TaskService;
class TemplateService;
class TransformService;
struct HttpStats;

/// All that a node offers to its API. The state can only be read here: a service makes each change, and each call to
/// another node.
struct Services {
  const ClusterView& cluster;
  TaskList& running_tasks;
  BackgroundTasks& background_tasks;
  HttpStats& http;

  SearchService& searches;
  const StatsService& stats;
  const HealthService& health;
  AllocationService& allocation;
  const TaskService& tasks;
  const InspectionService& inspection;
  SettingsService& settings;
  ScriptService& scripts;
  IndexService& indices;
  AliasService& aliases;
  RolloverService& rollovers;
  TemplateService& templates;
  const MaintenanceService& maintenance;
  const DocumentService& documents;
  const RewriteService& rewrites;
  SnapshotService& snapshots;
  TransformService& transforms;
  DataStreamService& data_streams;
  IndexPolicyService& index_policies;
  SnapshotPolicyService& snapshot_policies;
  IngestService& ingest;
  const DefinitionTrials& trials;
};

}  // namespace troupe
