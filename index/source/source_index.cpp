#include "index/source/source_index.hpp"

#include <algorithm>
#include <forward_list>
#include <map>
#include <span>
#include <string>

#include "base/pacing.hpp"
#include "index/source/source_text.hpp"

namespace troupe {

/// The members of all the objects that one sequence of keys leads to.
class SourceIndex::Level {
 public:
  struct Member {
    std::string_view key;
    std::string_view value;
  };

  /// Those of the objects in these members' values.
  explicit Level(std::span<const Member> outer) {
    for (const Member& member : paced(outer)) add(member.value);
    sort_paced(members_, {}, &Member::key);
  }

  /// In no order.
  void find(std::string_view path, std::vector<std::string_view>& out) {
    for (const Member& member : paced(named(path))) push_paced(out, member.value);
    // A key may hold dots, so the path may leave this level at any of its own.
    for (std::size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
      pacer_.tick();
      const std::span<const Member> outer = named(path.substr(0, dot));
      if (outer.empty()) continue;
      std::unique_ptr<Level>& inner = below_[outer.front().key];
      if (!inner) inner = std::make_unique<Level>(outer);
      inner->find(path.substr(dot + 1), out);
    }
  }

 private:
  void add(std::string_view value) {
    if (value[0] == '[') {
      for (SourceCursor item(value); item.next();) add(item.value());
    } else if (value[0] == '{') {
      for (SourceCursor member(value); member.next(); pacer_.tick()) {
        const bool escaped = member.key().size() + 2 != member.quoted_key().size();
        push_paced(members_, {escaped ? unescaped_keys_.emplace_front(member.key()) : member.key(), member.value()});
      }
    }
  }

  std::span<const Member> named(std::string_view key) const {
    const auto found = std::equal_range(members_.begin(), members_.end(), Member{key},
                                        [](const Member& a, const Member& b) { return a.key < b.key; });
    return {found.first, found.second};
  }

  /// By key.
  std::vector<Member> members_;
  std::forward_list<std::string> unescaped_keys_;
  std::map<std::string_view, std::unique_ptr<Level>> below_;
  Pacer pacer_;
};

SourceIndex::SourceIndex(std::string_view source) : source_(source) {}
SourceIndex::~SourceIndex() = default;

void SourceIndex::find(std::string_view path, std::vector<std::string_view>& out) {
  // An index costs about as much as this many searches.
  constexpr std::size_t plain_lookups = 6;
  if (++lookups_ <= plain_lookups) return find_source_values(source_, path, out);
  if (!root_) {
    const Level::Member whole{{}, source_.substr(source_.find('{'))};
    root_ = std::make_unique<Level>(std::span(&whole, 1));
  }
  const std::size_t before = out.size();
  root_->find(path, out);
  std::span<std::string_view> found = std::span(out).subspan(before);
  sort_paced(found, {}, [](std::string_view value) { return value.data(); });
}

}  // namespace troupe
