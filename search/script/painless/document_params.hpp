#pragma once

#include <array>

#include "search/script/painless/machine.hpp"

namespace troupe::painless {

/// The `params` of a script that reads a document: the request's, with `_source`, `_fields`, `doc` and `_doc`.
/// Those four are read from the document only when a lookup or an iteration reaches them.
class DocumentParams final : public Dictionary {
 public:
  /// Lives in `heap`, and is watched by `lasting`.
  DocumentParams(Machine& machine, const Dictionary& given, Heap& heap, Lasting& lasting);

  const ObjectClass& java_class() const override { return all_.java_class(); }
  std::size_t size() const override { return all_.size(); }
  std::size_t changes() const override { return all_.changes(); }
  MapNode* find(Value key, Meter& meter) const override { return filled(all_.find(key, meter)); }
  MapNode* first(Meter& meter) const override { return filled(all_.first(meter)); }
  MapNode* after(const MapNode& node, Meter& meter) const override { return filled(all_.after(node, meter)); }

  Value put(Value key, Value value, Meter& meter) override;
  void assign(MapNode& node, Value value) override;
  void erase(MapNode& node, Meter& meter) override { all_.erase(node, meter); }

 private:
  bool is_of_document(const MapNode* node) const;
  MapNode* filled(MapNode* node) const;

  Machine& machine_;
  Map& all_;
  std::array<const MapNode*, 4> of_document_{};
};

}  // namespace troupe::painless
