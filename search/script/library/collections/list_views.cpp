// Lists that show another: a part of it, or the whole with fewer rights.

#include "search/script/library/collections/list_views.hpp"

#include "search/script/library/collections/collections.hpp"

namespace troupe::painless {
namespace {

constexpr ObjectClass sub_list_class{"java.util.AbstractList.SubList",
                                     "AbstractList AbstractCollection List Collection Iterable"};

class ListView final : public Sequence {
 public:
  ListView(Sequence& list, ListAccess access) : list_(list), access_(access) {}

  const ObjectClass& java_class() const override { return list_view_class; }
  bool sealed() const override { return access_ == ListAccess::sealed; }
  std::size_t size() const override { return list_.size(); }
  std::size_t changes() const override { return list_.changes(); }
  Value at(std::int64_t index) const override { return list_.at(index); }
  Value replace(std::int64_t index, Value item) override {
    return access_ == ListAccess::fixed_size ? list_.replace(index, item) : Sequence::replace(index, item);
  }

 private:
  Sequence& list_;
  ListAccess access_;
};

/// It breaks when the list changes its size other than through this part.
class SubList final : public Sequence {
 public:
  SubList(Sequence& whole, std::size_t from, std::size_t to)
      : parent_(dynamic_cast<SubList*>(&whole)),
        root_(parent_ == nullptr ? whole : parent_->root_),
        offset_(from + (parent_ == nullptr ? 0 : parent_->offset_)),
        size_(to - from),
        changes_(root_.changes()) {}

  const ObjectClass& java_class() const override { return sub_list_class; }
  bool sealed() const override { return root_.sealed(); }
  std::size_t changes() const override { return root_.changes(); }
  std::size_t size() const override {
    if (changes_ != root_.changes()) fail_changed();
    return size_;
  }

  Value at(std::int64_t index) const override { return root_.at(in_root(index)); }
  Value replace(std::int64_t index, Value item) override { return root_.replace(in_root(index), item); }
  void insert(std::size_t index, std::span<const Value> added, Meter& meter) override {
    if (added.empty()) return;
    root_.insert(offset_ + index, added, meter);
    resize(added.size(), 0, meter);
  }
  void erase(std::size_t from, std::size_t to, Meter& meter) override {
    root_.erase(offset_ + from, offset_ + to, meter);
    resize(0, to - from, meter);
  }

 private:
  std::int64_t in_root(std::int64_t index) const {
    const std::size_t place = offset_ + checked_index(index, size_);
    size();
    return static_cast<std::int64_t>(place);
  }

  void resize(std::size_t added, std::size_t removed, Meter& meter) {
    for (SubList* part = this; part != nullptr; part = part->parent_) {
      meter.spend();
      part->size_ = part->size_ + added - removed;
      part->changes_ = root_.changes();
    }
  }

  SubList* parent_;
  Sequence& root_;
  std::size_t offset_;
  std::size_t size_;
  std::size_t changes_;
};

Value sub_list(const Call& c) {
  Sequence& list = c.sequence(0);
  const std::int32_t from = c.integer(1);
  const std::int32_t to = c.integer(2);
  if (from < 0) fail(index_out_of_bounds, fmt::format("fromIndex = {}", from));
  if (to > static_cast<std::int64_t>(list.size())) fail(index_out_of_bounds, fmt::format("toIndex = {}", to));
  if (from > to) throw illegal_argument("fromIndex({}) > toIndex({})", from, to);
  return c.heap().make<SubList>(Type::sequence, list, static_cast<std::size_t>(from), static_cast<std::size_t>(to));
}

constexpr Builtin list_view_table[] = {{"subList/2", sequence_types, sub_list}};

}  // namespace

void add_list_views(Package& package) { package.tables.emplace_back(list_view_table); }

Value make_list_view(Heap& heap, Sequence& list, ListAccess access) {
  return heap.make<ListView>(Type::sequence, list, access);
}

}  // namespace troupe::painless
