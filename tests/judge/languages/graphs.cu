/* Each launch appends a digit, so a number shows what ran, how often and in which order. */
__global__ void append(int *number, int digit) {
    *number = *number * 10 + digit;
}

__global__ void expect(const int *number, int wanted) {
    EXPECT(*number == wanted);
}

static void captured(int *number) {
    cudaStream_t stream, forked, apart;
    cudaEvent_t fork, join;
    cudaStreamCreate(&stream), cudaStreamCreate(&forked), cudaStreamCreate(&apart);
    cudaEventCreate(&fork), cudaEventCreate(&join);
    cudaMemset(number, 0, 2 * sizeof(int));
    int upload = 0;
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int digit = 1; digit <= 2; digit++)
        append<<<1, 1, 0, stream>>>(number, digit);
    cudaEventRecord(fork, stream);
    cudaStreamWaitEvent(forked, fork, 0);
    append<<<1, 1, 0, forked>>>(number, 3);
    cudaEventRecord(join, forked);
    cudaStreamWaitEvent(stream, join, 0);
    cudaMemcpyAsync(number + 1, &upload, sizeof upload, cudaMemcpyHostToDevice, stream);
    append<<<1, 1, 0, apart>>>(number, 9);
    cudaStreamEndCapture(stream, &graph);
    expect<<<1, 1, 0, forked>>>(number, 9);

    cudaGraphExec_t first, second;
    cudaGraphInstantiate(&first, graph, nullptr, nullptr, 0);
    cudaGraphInstantiate(&second, graph, 0);
    cudaGraphDestroy(graph);
    cudaGraphLaunch(first, stream);
    upload = 77;
    hipGraphLaunch(second, stream);
    cudaGraphExecDestroy(first);
    expect<<<1, 1>>>(number, 9123123);
    expect<<<1, 1>>>(number + 1, 77);
}

static void built(int *number) {
    cudaGraph_t graph;
    cudaGraphNode_t set, launch, copy;
    cudaGraphCreate(&graph, 0);
    cudaMemsetParams fill = {};
    fill.dst = number, fill.value = 300, fill.elementSize = 4, fill.width = fill.height = 1;
    cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &fill);
    int digit = 4;
    void *arguments[] = {&number, &digit};
    cudaKernelNodeParams how = {};
    how.func = (void *)append, how.gridDim = how.blockDim = dim3(1), how.kernelParams = arguments;
    cudaGraphAddKernelNode(&launch, graph, &set, 1, &how);
    digit = 5;
    cudaGraphAddMemcpyNode1D(&copy, graph, &launch, 1, number + 1, number, 4, cudaMemcpyDefault);
    cudaGraphExec_t executable;
    cudaGraphInstantiateWithFlags(&executable, graph, 0);
    cudaGraphLaunch(executable, 0);
    expect<<<1, 1>>>(number + 1, 3004);
}

void run() {
    int *number;
    cudaMalloc(&number, 2 * sizeof(int));
    captured(number);
    built(number);
}
