#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/json_fields.hpp"
#include "index/mapping/values/geo_point.hpp"
#include "search/query/geo/circle.hpp"
#include "search/query/query_body.hpp"

namespace troupe {

/// What becomes of coordinates that are out of range: the option `validation_method`.
enum class GeoValidation { strict, coerce, ignore_malformed };
GeoValidation take_geo_validation(JsonFields& fields);
/// Reads a point in any of its forms. Throws if it is out of range and `validation` is strict.
GeoPoint read_geo_point(const Json& json, GeoValidation validation);

/// The one member that is left once all options are taken, whose name is that of the field.
const JsonMember& take_geo_field(JsonFields& fields);
/// Null if the name is not mapped and `ignore_unmapped` is set. Throws for a field of another type.
const FieldType* find_geo_field(const ShardContext& shard, const std::string& name, bool ignore_unmapped);

/// The places that a geo query asks for.
struct GeoRegion {
  /// No point of the region lies outside it.
  GeoBox enclosure;
  std::function<bool(GeoPoint)> contains;
  std::string description;
  /// OpenSearch gives the matches of a `geo_shape` query no score.
  bool scores = true;
};

/// Points on its edges are in the box. If `west` is greater than `east`, it spans the date line.
GeoRegion box_region(double south, double north, double west, double east);
/// Its edges are straight in degrees. The first ring is the outline and the rest are holes; rings need not be closed.
GeoRegion polygon_region(std::vector<std::vector<GeoPoint>> rings);

/// The documents with a point in a region.
class GeoQuery final : public Query {
 public:
  /// Takes `boost`, `_name`, `ignore_unmapped`, and the field, whose value `read_region` is given. Take all else first.
  GeoQuery(JsonFields& fields, const std::function<GeoRegion(const Json&)>& read_region);

 private:
  WeightPtr make_weight(ShardContext& shard, Scoring scoring) const override;

  std::string field_;
  bool ignore_unmapped_;
  std::shared_ptr<const GeoRegion> region_;
};

}  // namespace troupe
