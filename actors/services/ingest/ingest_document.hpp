#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "actors/services/ingest/field_path.hpp"
#include "base/error.hpp"
#include "base/fiber.hpp"
#include "base/json.hpp"

namespace troupe::ingest {

class Session;
class Step;

/// The members of a document that say how it is written. Processors see them beside those of its source.
inline constexpr std::array<std::string_view, 7> metadata_fields = {
    "_index", "_id", "_routing", "_version", "_version_type", "_if_seq_no", "_if_primary_term"};
bool is_metadata_field(std::string_view name);

/// A document on its way through pipelines. All that fails throws a 400, and what was changed until then stays so.
class IngestDocument {
 public:
  /// `fields` is an object: the source, and the metadata.
  IngestDocument(Session& session, Json fields);

  /// `_ingest`: an object that lasts for the ingestion.
  Json& ingest();

  /// Null if there is no such field. Any change to the document ends the life of what these give.
  Json* find(const FieldPath& path);
  /// The same, but it throws for an index past the end of a list.
  Json* find_in_range(const FieldPath& path);
  Json& get(const FieldPath& path);
  /// The value that a processor works on. With `ignore_missing` it gives null, and otherwise throws, for one that is
  /// missing or null.
  Json* input(const FieldPath& path, bool ignore_missing);
  /// The same, and it throws unless that is a string.
  const std::string* text_input(const FieldPath& path, bool ignore_missing);

  /// Adds the objects that lead there.
  void set(const FieldPath& path, Json value);
  /// Makes a list of the field, and adds the value to it, or its items if it is a list.
  void append(const FieldPath& path, Json value, bool allow_duplicates = true);
  /// Returns the value.
  Json remove(const FieldPath& path);

  /// Counts work, in steps of a few nanoseconds, and reaches checkpoints.
  void spend(std::size_t steps) {
    steps_ += steps;
    pacer_.tick(std::min<std::size_t>(steps / 8 + 1, 256));
  }
  /// Throws once the document has taken too many steps, or too long. So does each call after that.
  void check_limits() const;
  /// Each processor and each condition does this when it ends, and one that takes long also in between.
  void read_clock() { now_ = std::chrono::steady_clock::now(); }
  /// As it was last read.
  const std::chrono::steady_clock::time_point& now() const { return now_; }

  Session& session;
  Json fields;
  bool dropped = false;
  /// The ids of the pipelines that are running, the innermost last.
  std::vector<std::string_view> pipelines;
  /// How many steps are running, one within the other.
  std::size_t depth = 0;
  /// The step that the error in flight comes from, and its pipeline.
  const Step* blamed = nullptr;
  std::string_view blamed_type;
  std::string_view blamed_pipeline;

 private:
  Json& root_of(const FieldPath& path);
  Json* child(Json& parent, std::string_view key);
  /// The field, which is added as null if need be; `added` says so.
  Json& make_place(const FieldPath& path, bool& added);
  /// Throws if the value has more than `levels` levels.
  void check_depth(const Json& value, std::ptrdiff_t levels);

  std::chrono::system_clock::time_point timestamp_ = std::chrono::system_clock::now();
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point now_ = start_;
  /// Null until it is asked for.
  Json ingest_;
  std::size_t steps_ = 0;
  Pacer pacer_;
};

/// The error for a field that holds `value`, where the Java class `wanted` is needed.
Error wrong_type(const FieldPath& path, const Json& value, std::string_view wanted);

}  // namespace troupe::ingest
