#pragma once

// `_simulate`: documents go through a pipeline, and are shown instead of written.

#include "actors/services/ingest/ingest_document.hpp"

namespace troupe::ingest {

class Pipeline;

/// `given` is one of the request's `docs`, and the result one of the response's. Throws a 400 if it is malformed.
Json simulate_one(Session& session, const Pipeline& pipeline, const Json& given, bool verbose);

// As the response shows them.
Json simulated_document(IngestDocument& document);
Json simulated_error(const Error& error);

}  // namespace troupe::ingest
