#include "index/segment/sources/hole_puncher.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "base/time/common_iso.hpp"
#include "index/source/source_text.hpp"

namespace troupe {
namespace {

// These bound what a run of sources keeps in memory, whatever names its documents make up.
constexpr std::size_t most_places = 8192;
constexpr std::size_t most_holes = 2048;
constexpr std::size_t most_holes_at_a_place = 8;
constexpr std::size_t longest_lead = 128;
constexpr int deepest_object = 8;

absl::InlinedVector<Spelling, 4> likely_spellings(const SegmentField& field, std::string_view text) {
  using enum Spelling::Form;
  if (field.kind() == FieldEncoder::Kind::keyword) return {{term}};
  if (text == "true" || text == "false") return {{boolean}};
  if (text.size() < 10 || text[4] != '-') return {{integer}, {float64}, {float32}, {float32_widened}};
  if (text.size() < 19) return {{date, 10}};
  const auto in_utc = [&](std::string_view time) { return parse_common_iso(time, TimeZone::fixed(0), text[10]); };
  const auto local = in_utc(text.substr(0, 19));
  const auto instant = in_utc(text);
  if (!local || !instant) return {};
  const auto offset = static_cast<std::int32_t>(local->seconds - instant->seconds);
  const auto separator = static_cast<std::uint8_t>(text[10]);
  return {{date, 23, separator, offset}, {date, 19, separator, offset}};
}

}  // namespace

void HolePuncher::punch(const Segment& segment, DocId doc, std::string_view source, std::string& entry) {
  segment_ = &segment;
  doc_ = doc;
  entry_ = &entry;
  entry.clear();
  done_ = value_end_ = source.data();
  if (source.starts_with('{')) walk(root_, source, 0);
  copy_text_up_to(source.data() + source.size());
}

void HolePuncher::walk(Place& object, std::string_view members, int depth) {
  for (SourceCursor member(members); member.next();) {
    const std::string_view value = member.value();
    Place* const place = value[0] == '[' ? nullptr : member_of(object, member.key());
    if (place != nullptr && value[0] == '{' && depth < deepest_object) {
      walk(*place, value, depth + 1);
      continue;
    }
    if (place != nullptr && value[0] != '{') try_hole(*place, value);
    value_end_ = value.data() + value.size() - (value[0] == '"' ? 1 : 0);
  }
}

HolePuncher::Place* HolePuncher::member_of(Place& object, std::string_view key) {
  const auto known = object.members.find(absl::string_view(key.data(), key.size()));
  if (known != object.members.end()) return known->second.get();
  if (place_count_ == most_places || key.size() > longest_lead) return nullptr;
  ++place_count_;
  auto place = std::make_unique<Place>();
  place->path = (&object == &root_ ? std::string() : object.path + '.').append(key);
  return object.members.emplace(key, std::move(place)).first->second.get();
}

const HolePuncher::Place::Candidate& HolePuncher::column_at(Place& place) {
  const auto [known, is_new] = place.columns.try_emplace(segment_);
  if (!is_new) return known->second;
  // The field of that name, or else a subfield, as `title.keyword` is for a text.
  for (const std::string_view name : segment_->field_names(place.path)) {
    if (name.size() > place.path.size() && name[place.path.size()] != '.') continue;
    const SegmentField* const field = segment_->stored_field(name);
    if (field->kind() != FieldEncoder::Kind::text) return known->second = {field, name};
  }
  return known->second;
}

void HolePuncher::try_hole(Place& place, std::string_view value) {
  const auto [field, name] = column_at(place);
  if (field == nullptr) return;
  const Column::Slice held = field->column().slice(doc_);
  const std::string_view text = value[0] == '"' ? value.substr(1, value.size() - 2) : value;
  const std::string_view lead(value_end_, text.data());
  if (held.size() != 1 || lead.size() > longest_lead) return;
  const std::int64_t stored = field->column().value(held.begin);

  std::size_t covered = 0;
  auto fitting = std::ranges::find_if(place.holes, [&, &field = *field, name = name](std::uint32_t number) {
    const Hole& hole = holes_[number];
    return hole.lead == lead && hole.field == name && (covered = fit(hole.spelling, field, stored, text)) != 0;
  });
  if (covered == 0) {
    if (holes_.size() == most_holes || place.holes.size() == most_holes_at_a_place) return;
    for (const Spelling& spelling : likely_spellings(*field, text)) {
      if ((covered = fit(spelling, *field, stored, text)) == 0) continue;
      fitting = place.holes.insert(place.holes.end(), holes_.size());
      holes_.push_back({std::string(lead), std::string(name), spelling});
      break;
    }
    if (covered == 0) return;
  }
  std::iter_swap(fitting, place.holes.begin());
  copy_text_up_to(lead.data());
  entry_->push_back(Hole::mark);
  append_varint(*entry_, place.holes[0] + 1);
  done_ = text.data() + covered;
}

std::size_t HolePuncher::fit(const Spelling& spelling, const SegmentField& field, std::int64_t value,
                             std::string_view text) {
  if ((spelling.form == Spelling::Form::term) != (field.kind() == FieldEncoder::Kind::keyword)) return 0;
  spelled_.clear();
  spelling.append(field, value, spelled_);
  if (!text.starts_with(spelled_)) return 0;
  // What is left, such as the ".0" of a whole number or a date's zone, stays as text.
  const bool enough =
      spelling.form == Spelling::Form::date || text.find_first_not_of(".0", spelled_.size()) == std::string_view::npos;
  return enough ? spelled_.size() : 0;
}

void HolePuncher::copy_text_up_to(const char* end) {
  std::string_view text(done_, end);
  for (std::size_t mark = 0; (mark = text.find(Hole::mark)) != std::string_view::npos; text.remove_prefix(mark + 1)) {
    entry_->append(text.substr(0, mark + 1)).push_back('\0');
  }
  entry_->append(text);
  done_ = end;
}

}  // namespace troupe
