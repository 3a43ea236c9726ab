#pragma once

// What the two files on dates share.

#include "search/script/library/library.hpp"

namespace troupe::painless {

constexpr Types date_receiver = types(Type::date);

inline const Moment& moment_at(const Call& call, std::size_t index) { return call.object<Moment>(index, Type::date); }
/// These throw for a year beyond Java's range.
Value make_moment(const Call& call, const Moment& moment);
/// The moment in the zone, and of the shape, of `like`, whose clock shows `time`.
Value make_moment(const Call& call, const Moment& like, const CivilTime& time);

}  // namespace troupe::painless
