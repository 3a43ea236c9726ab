#pragma once

#include "actors/services/documents/document_service.hpp"
#include "actors/services/rewrites/rewrite.hpp"
#include "actors/services/rewrites/rewrite_progress.hpp"

namespace troupe {

/// From a job: rewrites the hits of one scroll, a bulk for each page. `share` has this slice's part of the limits.
void rewrite_slice(const Rewrite& share, std::uint32_t slice, HitSource& source, const DocumentService& documents,
                   RewriteProgress& progress);

}  // namespace troupe
