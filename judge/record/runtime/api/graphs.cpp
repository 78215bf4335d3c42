/* Graphs: made by capturing streams or node by node, and recorded in order at each launch. */
#include "api.hpp"

namespace {

/* For graphs and their executable forms alike. Like those of streams, handles are never freed. */
std::vector<graph> &graphs() {
    static std::vector<graph> all(1);
    return all;
}

template <typename Handle> cudaError_t new_graph(Handle *place, graph steps) {
    graphs().push_back(std::move(steps));
    return answer(place, graphs().size() - 1);
}

graph *find_graph(const void *handle) {
    return handle && (size_t)handle < graphs().size() ? &graphs()[(size_t)handle] : nullptr;
}

template <typename Handle> cudaError_t copy_graph(Handle *place, const void *handle) {
    return find_graph(handle) ? new_graph(place, *find_graph(handle)) : succeed_if(false);
}

/* A node can depend only on earlier ones, so the order of adding meets every dependency. */
cudaError_t add_node(cudaGraphNode_t *node, cudaGraph_t handle, step work) {
    graph *steps = find_graph(handle);
    if (!steps)
        return succeed_if(false);
    steps->push_back(std::move(work));
    return answer(node, steps->size());
}

cudaError_t fill(const cudaMemsetParams &how) {
    if (how.elementSize == 1 || how.value == 0)
        return cudaMemset2D(how.dst, how.pitch, how.value, how.width * how.elementSize, how.height);
    std::vector<char> row(how.width * how.elementSize);
    for (size_t i = 0; i < row.size(); i++)
        row[i] = (char)(how.value >> i % how.elementSize * 8);
    bool valid = true;
    for (size_t i = 0; valid && i < how.height; i++)
        valid = record_copy((char *)how.dst + i * how.pitch, row.data(), row.size());
    return succeed_if(valid);
}

} // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
    if (capture_of(stream))
        return succeed_if(false);
    captures()[stream] = std::make_shared<graph>();
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *out) {
    std::shared_ptr<graph> ended = capture_of(stream);
    if (!ended)
        return succeed_if(false);
    for (auto entry = captures().begin(); entry != captures().end();)
        entry = entry->second == ended ? captures().erase(entry) : std::next(entry);
    return new_graph(out, std::move(*ended));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
    return answer(status,
                  capture_of(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone);
}

cudaError_t cudaGraphCreate(cudaGraph_t *out, unsigned) {
    return new_graph(out, {});
}

cudaError_t cudaGraphClone(cudaGraph_t *out, cudaGraph_t original) {
    return copy_graph(out, original);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t to, const cudaGraphNode_t *,
                                  size_t) {
    return add_node(node, to, [] { return cudaSuccess; });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t to, const cudaGraphNode_t *,
                                   size_t, const cudaKernelNodeParams *how) {
    return add_node(node, to,
                    later(describe_launch(how->func, how->gridDim, how->blockDim, how->kernelParams,
                                          how->sharedMemBytes, false)));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t to, const cudaGraphNode_t *,
                                   size_t, const cudaMemsetParams *how) {
    if (how->elementSize != 1 && how->elementSize != 2 && how->elementSize != 4)
        return succeed_if(false);
    return add_node(node, to, [copy = *how] { return fill(copy); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t to, const cudaGraphNode_t *,
                                     size_t, void *target, const void *source, size_t size,
                                     cudaMemcpyKind kind) {
    return add_node(node, to, [=] { return cudaMemcpy(target, source, size, kind); });
}

#ifdef __HIP_PLATFORM_AMD__
hipError_t hipGraphInstantiate(hipGraphExec_t *out, hipGraph_t from, hipGraphNode_t *, char *,
                               size_t) {
#else
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *out, cudaGraph_t from, unsigned long long) {
#endif
    return copy_graph(out, from);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *out, cudaGraph_t from,
                                          unsigned long long) {
    return copy_graph(out, from);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
    if (!find_graph(handle))
        return succeed_if(false);
    bool valid = true;
    for (const step &work : graph(*find_graph(handle)))
        valid &= enqueue(stream, work) == cudaSuccess;
    return succeed_if(valid);
}

SUCCEEDS(cudaGraphUpload, cudaGraphExec_t, cudaStream_t)
SUCCEEDS(cudaGraphDestroy, cudaGraph_t)
SUCCEEDS(cudaGraphExecDestroy, cudaGraphExec_t)
}
