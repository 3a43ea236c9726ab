// The columns that the tables of nodes, indices and shards take from `_stats`, in OpenSearch's order.

#include "http/api/cat/table.hpp"

namespace troupe {

CatColumns with_figure_columns(CatColumns columns, const CatColumns& before_warmers) {
  using enum CatColumn::Kind;
  static constexpr CatColumn most[] = {
      {"-completion.size,cs,completionSize", "size of completion fields", bytes, "figures.completion.size_in_bytes"},
      {"-fielddata.memory_size,fm,fielddataMemory", "fielddata", bytes, "figures.fielddata.memory_size_in_bytes"},
      {"-fielddata.evictions,fe", "fielddata evictions", number, "figures.fielddata.evictions"},
      {"-query_cache.memory_size,qcm", "query cache", bytes, "figures.query_cache.memory_size_in_bytes"},
      {"-query_cache.evictions,qce", "query cache evictions", number, "figures.query_cache.evictions"},
      {"-flush.total,ft,flushTotal", "flushes", number, "figures.flush.total"},
      {"-flush.total_time,ftt,flushTotalTime", "time in flushes", millis, "figures.flush.total_time_in_millis"},
      {"-get.current,gc", "running gets", number, "figures.get.current"},
      {"-get.time,gti,getTime", "time in gets", millis, "figures.get.time_in_millis"},
      {"-get.total,gto,getTotal", "gets", number, "figures.get.total"},
      {"-get.exists_time,geti", "time in gets that found one", millis, "figures.get.exists_time_in_millis"},
      {"-get.exists_total,geto,getExistsTotal", "gets that found a document", number, "figures.get.exists_total"},
      {"-get.missing_time,gmti", "time in gets that found none", millis, "figures.get.missing_time_in_millis"},
      {"-get.missing_total,gmto,getMissingTotal", "gets that found none", number, "figures.get.missing_total"},
      {"-indexing.delete_current,idc", "waiting deletes", number, "figures.indexing.delete_current"},
      {"-indexing.delete_time,idti", "time in deletes", millis, "figures.indexing.delete_time_in_millis"},
      {"-indexing.delete_total,idto,indexingDeleteTotal", "deletes", number, "figures.indexing.delete_total"},
      {"-indexing.index_current,iic", "waiting documents", number, "figures.indexing.index_current"},
      {"-indexing.index_time,iiti,indexingIndexTime", "time in writes", millis,
       "figures.indexing.index_time_in_millis"},
      {"-indexing.index_total,iito,indexingIndexTotal", "documents written", number, "figures.indexing.index_total"},
      {"-indexing.index_failed,iif,indexingIndexFailed", "failed writes", number, "figures.indexing.index_failed"},
      {"-merges.current,mc,mergesCurrent", "running merges", number, "figures.merges.current"},
      {"-merges.current_docs,mcd", "documents being merged", number, "figures.merges.current_docs"},
      {"-merges.current_size,mcs", "size being merged", bytes, "figures.merges.current_size_in_bytes"},
      {"-merges.total,mt,mergesTotal", "merges", number, "figures.merges.total"},
      {"-merges.total_docs,mtd,mergesTotalDocs", "documents merged", number, "figures.merges.total_docs"},
      {"-merges.total_size,mts,mergesTotalSize", "size merged", bytes, "figures.merges.total_size_in_bytes"},
      {"-merges.total_time,mtt,mergesTotalTime", "time in merges", millis, "figures.merges.total_time_in_millis"},
      {"-merges.warmer.total_invocations", "warmings of merged segments", number, CatColumn::never},
      {"-merges.warmer.total_time", "time in them", millis, CatColumn::never},
      {"-merges.warmer.ongoing_count", "those that run", number, CatColumn::never},
      {"-merges.warmer.total_bytes_received", "size that they received", bytes, CatColumn::never},
      {"-merges.warmer.total_bytes_sent", "size that they sent", bytes, CatColumn::never},
      {"-merges.warmer.total_receive_time", "time in receiving", millis, CatColumn::never},
      {"-merges.warmer.total_failure_count", "those that failed", number, CatColumn::never},
      {"-merges.warmer.total_send_time", "time in sending", millis, CatColumn::never},
      {"-refresh.total,rto,refreshTotal", "refreshes", number, "figures.refresh.total"},
      {"-refresh.time,rti,refreshTime", "time in refreshes", millis, "figures.refresh.total_time_in_millis"},
      {"-refresh.external_total", "refreshes for searches", number, "figures.refresh.external_total"},
      {"-refresh.external_time", "time in them", millis, "figures.refresh.external_total_time_in_millis"},
      {"-refresh.listeners,rli,refreshListeners", "requests that await a refresh", number, "figures.refresh.listeners"},
      {"-search.fetch_current,sfc", "running fetch phases", number, "figures.search.fetch_current"},
      {"-search.fetch_time,sfti,searchFetchTime", "time in fetch phases", millis,
       "figures.search.fetch_time_in_millis"},
      {"-search.fetch_total,sfto,searchFetchTotal", "fetch phases", number, "figures.search.fetch_total"},
      {"-search.open_contexts,so,searchOpenContexts", "open search contexts", number, "figures.search.open_contexts"},
      {"-search.query_current,sqc,searchQueryCurrent", "running query phases", number, "figures.search.query_current"},
      {"-search.query_time,sqti,searchQueryTime", "time in query phases", millis,
       "figures.search.query_time_in_millis"},
      {"-search.query_total,sqto,searchQueryTotal", "query phases", number, "figures.search.query_total"},
      {"-search.query_failed,sqf", "failed phases", number, "figures.search.query_failed"},
      {"-search.concurrent_query_current,scqc", "running concurrent segment searches", number, CatColumn::never},
      {"-search.concurrent_query_time,scqti", "time in concurrent segment searches", millis, CatColumn::never},
      {"-search.concurrent_query_total,scqto", "concurrent segment searches", number, CatColumn::never},
      {"-search.concurrent_avg_slice_count,casc", "their slices, on average", number, CatColumn::never},
      {"-search.startree_query_current", "running searches of star trees", number, CatColumn::never},
      {"-search.startree_query_time", "time in searches of star trees", millis, CatColumn::never},
      {"-search.startree_query_total", "searches of star trees", number, CatColumn::never},
      {"-search.startree_query_failed", "those that failed", number, CatColumn::never},
      {"-search.scroll_current,scc,searchScrollCurrent", "open scrolls", number, "figures.search.scroll_current"},
      {"-search.scroll_time,scti", "time in scrolls", millis, "figures.search.scroll_time_in_millis"},
      {"-search.scroll_total,scto,searchScrollTotal", "scrolls", number, "figures.search.scroll_total"},
      {"-search.point_in_time_current", "open points in time", number, "figures.search.point_in_time_current"},
      {"-search.point_in_time_time", "time that they were open", millis, "figures.search.point_in_time_time_in_millis"},
      {"-search.point_in_time_total", "points in time", number, "figures.search.point_in_time_total"},
      {"-search.search_idle_reactivate_count_total,ssirct", "wakings of an idle shard", number, CatColumn::never},
      {"-segments.count,sc,segmentsCount", "segments", number, "figures.segments.count"},
      {"-segments.memory,sm", "heap of segments", bytes, "figures.segments.memory_in_bytes"},
      {"-segments.index_writer_memory,siwm", "buffered writes", bytes, "figures.segments.index_writer_memory_in_bytes"},
      {"-segments.version_map_memory,svmm", "version map", bytes, "figures.segments.version_map_memory_in_bytes"},
      {"-segments.fixed_bitset_memory,sfbm", "bitsets of parents", bytes,
       "figures.segments.fixed_bit_set_memory_in_bytes"},
  };
  static constexpr CatColumn warmers[] = {
      {"-warmer.current,wc", "running warmers", number, "figures.warmer.current"},
      {"-warmer.total,wto", "warmers", number, "figures.warmer.total"},
      {"-warmer.total_time,wtt", "time in warmers", millis, "figures.warmer.total_time_in_millis"},
  };
  columns.insert(columns.end(), std::begin(most), std::end(most));
  columns.insert(columns.end(), before_warmers.begin(), before_warmers.end());
  columns.insert(columns.end(), std::begin(warmers), std::end(warmers));
  return columns;
}

CatColumns request_cache_columns() {
  using enum CatColumn::Kind;
  return {
      {"-request_cache.memory_size,rcm", "request cache", bytes, "figures.request_cache.memory_size_in_bytes"},
      {"-request_cache.evictions,rce", "request cache evictions", number, "figures.request_cache.evictions"},
      {"-request_cache.hit_count,rchc", "request cache hits", number, "figures.request_cache.hit_count"},
      {"-request_cache.miss_count,rcmc", "request cache misses", number, "figures.request_cache.miss_count"},
  };
}

}  // namespace troupe
