#include "config.h"

#include "bytes.h"
#include "place.h"
#include "relay.h"
#include "staging.h"

/* A copy must be long to repay pinning the memory, and less so once that is done. */
enum { LEAST_TO_PIN = 4 * RDX_PIECE_BYTES, LEAST_RELAYED = RDX_PIECE_BYTES / 4, ROOM = 2 * RDX_PIECE_BYTES };

/* Takes the pinned memory if that will be quicker than leaving the copy to the driver. */
static bool begin_relay(struct rdx_gpu *gpu, const void *host, size_t bytes)
{
    if (bytes < LEAST_RELAYED || !rdx_on_host(host) || pthread_mutex_trylock(&gpu->staging_lock) != 0)
        return false;
    if ((bytes >= LEAST_TO_PIN || gpu->staging_size >= ROOM) && rdx_staging_grow(gpu, ROOM) == CUDA_SUCCESS)
        return true;
    pthread_mutex_unlock(&gpu->staging_lock);
    return false;
}

static CUresult end_relay(const struct rdx_queue *queue, CUresult result)
{
    const CUresult waited = rdx_cu.stream_wait(queue->stream);
    pthread_mutex_unlock(&queue->gpu->staging_lock);
    return result ? result : waited;
}

static char *relay_buffer(const struct rdx_queue *queue, size_t at)
{
    return queue->gpu->staging + at % ROOM;
}

CUresult rdx_upload(const struct rdx_queue *queue, CUdeviceptr to, const void *from, size_t bytes)
{
    CUresult result = CUDA_SUCCESS;
    if (!begin_relay(queue->gpu, from, bytes))
        return rdx_cu.upload(to, from, bytes, queue->stream);
    for (size_t at = 0; at < bytes && result == CUDA_SUCCESS; at += RDX_PIECE_BYTES) {
        const size_t size = RDX_MIN(bytes - at, RDX_PIECE_BYTES);
        rdx_copy_on_threads(relay_buffer(queue, at), (const char *)from + at, size, 0);
        result = rdx_cu.stream_wait(queue->stream); /* frees the other buffer for the next piece */
        result = result ? result : rdx_cu.upload(to + at, relay_buffer(queue, at), size, queue->stream);
    }
    return end_relay(queue, result);
}

CUresult rdx_download(const struct rdx_queue *queue, void *to, CUdeviceptr from, size_t bytes)
{
    if (!begin_relay(queue->gpu, to, bytes))
        return rdx_cu.download(to, from, bytes, queue->stream);
    CUresult result =
        rdx_cu.download(relay_buffer(queue, 0), from, RDX_MIN(bytes, RDX_PIECE_BYTES), queue->stream);
    for (size_t at = 0, next; at < bytes && result == CUDA_SUCCESS; at = next) {
        next = RDX_MIN(at + RDX_PIECE_BYTES, bytes);
        result = rdx_cu.stream_wait(queue->stream);
        if (result == CUDA_SUCCESS && next < bytes)
            result = rdx_cu.download(relay_buffer(queue, next), from + next,
                                     RDX_MIN(bytes - next, RDX_PIECE_BYTES), queue->stream);
        if (result == CUDA_SUCCESS)
            rdx_copy_on_threads((char *)to + at, relay_buffer(queue, at), next - at, 0);
    }
    return end_relay(queue, result);
}
