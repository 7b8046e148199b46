#include "emulator/runtime/api/texture_object.h"

#include "emulator/memo/memo.h"
#include "emulator/memory/garbage.h"
#include "emulator/memory/texture.h"
#include "emulator/memory/texture_sampler.h"
#include "emulator/runtime/api/array.h"
#include "emulator/runtime/api/properties.h"
#include "emulator/runtime/api/transfer.h"
#include "emulator/runtime/call.h"
#include "emulator/runtime/handles.h"
#include "emulator/trace/report.h"

#include <stdlib.h>

typedef struct Texture {
  cudaResourceDesc resource;
  Sampler sampler;
  uint64_t address;
  int dimensions; /**< 0 for linear memory */

  // While a launch uses it:
  Region *region;
  uint64_t lowest, highest; /**< offsets of the texels fetched */
  bool unwritten_reported;
  struct Texture *next_used;
} Texture;

static const DeviceLaunch *running_launch;
static const Site *launch_site;
static Texture *used_textures;

void textures_begin_launch(const DeviceLaunch *launch, const Site *site) {
  running_launch = launch;
  launch_site = site;
}

static uint64_t offset_in_region(const Texture *texture, uint64_t texel_offset) {
  return texture->address - texture->region->allocation.address + texel_offset;
}

void textures_end_launch(void) {
  for (; used_textures; used_textures = used_textures->next_used) {
    Texture *texture = used_textures;
    if (texture->lowest <= texture->highest)
      running_launch->touched(running_launch->context, &texture->region->allocation,
                              offset_in_region(texture, texture->lowest),
                              texture->highest - texture->lowest + texture->sampler.stride[0],
                              ACTION_READ, "", 0);
    texture->region = NULL;
  }
}

static void report_fetch(const Texture *texture, TraceKind kind, RuntimeCause cause,
                         uint64_t offset) {
  TraceFinding finding = region_finding(texture->region, kind, cause, texture->address + offset,
                                        texture->sampler.stride[0]);
  finding.access = site_access(launch_site, ACTOR_KERNEL, ACTION_READ);
  emulator_report(&finding);
}

/** The texture behind a handle, ready for this launch's fetches; NULL if there is none. */
static Texture *texture_in_use(uint64_t handle) {
  Texture *texture = handle_peek(HANDLE_TEXTURE, (void *)(uintptr_t)handle);
  if (!texture || texture->region) return texture;
  texture->region = region_find(texture->address);
  if (!texture->region) return NULL;
  const Allocation *allocation = &texture->region->allocation;
  if (allocation->freed) report_fetch(texture, KIND_USE_AFTER_FREE, CAUSE_FREED_MEMORY_USED, 0);
  texture->sampler.texels =
      allocation->freed ? NULL : allocation->bytes + offset_in_region(texture, 0);
  texture->lowest = UINT64_MAX;
  texture->highest = 0;
  texture->next_used = used_textures;
  return used_textures = texture;
}

static void note_texels(Texture *texture, TexelsUsed used) {
  Allocation *allocation = &texture->region->allocation;
  for (int i = 0; i < used.count; i++) {
    const uint64_t texel = used.offsets[i], offset = offset_in_region(texture, texel);
    if (texel < texture->lowest) texture->lowest = texel;
    if (texel > texture->highest) texture->highest = texel;
    // Only the first channel is asked after: a float4 that holds a vector often leaves w unset.
    if (texture->unwritten_reported || !garbage_any(allocation, offset, 1)) continue;
    allocation_settle(allocation, offset, 1);
    texture->unwritten_reported = garbage_any(allocation, offset, 1);
    if (texture->unwritten_reported)
      report_fetch(texture, KIND_UNINITIALISED_READ, CAUSE_UNWRITTEN_RESULT, texel);
  }
}

static bool gives_floats(cudaChannelFormatDesc format, const cudaTextureDesc *reading) {
  return reading->readMode == cudaReadModeNormalizedFloat || format.f == cudaChannelFormatKindFloat;
}

/** One row is a 1-D texture and a 2-D one alike. */
static bool suits(const Texture *texture, int dimensions) {
  const bool either = texture->sampler.size[1] == 1 && dimensions * texture->dimensions == 2;
  return either || dimensions == texture->dimensions;
}

/** A layer that does not exist gives the last. */
static void fetch_from_layer(Texture *texture, TextureFetch *fetch) {
  Sampler layer = texture->sampler;
  const uint32_t wanted = (uint32_t)fetch->index, last = (uint32_t)layer.size[2] - 1;
  const uint64_t start = (wanted < last ? wanted : last) * layer.stride[2];
  layer.texels += start;
  const float within[3] = {fetch->coordinates[1], fetch->coordinates[2]};
  TexelsUsed used =
      sampler_fetch(&layer, texture_coordinates(fetch->dimensions) - 1, within, fetch->channels);
  for (int i = 0; i < used.count; i++) used.offsets[i] += start;
  note_texels(texture, used);
}

FetchResult texture_fetch(uint64_t handle, TextureFetch *fetch) {
  Texture *texture = texture_in_use(handle);
  if (!texture)
    return !handle || handle_was_made((void *)(uintptr_t)handle) ? FETCH_NO_TEXTURE
                                                                 : FETCH_WILD_HANDLE;
  const Sampler *sampler = &texture->sampler;
  const int dimensions = fetch->dimensions;
  fetch->texture_dimensions = texture->dimensions;
  fetch->texel_bytes = (uint32_t)texel_bytes(sampler->format);
  const bool finds_texels = !dimensions == !texture->dimensions &&
                            (dimensions == 3) == (texture->dimensions == 3) && sampler->texels;
  if (dimensions >= LAYERED_1D) {
    if (dimensions == texture->dimensions && sampler->texels) fetch_from_layer(texture, fetch);
  } else if (finds_texels)
    note_texels(texture,
                dimensions ? sampler_fetch(sampler, dimensions, fetch->coordinates, fetch->channels)
                           : sampler_fetch_element(sampler, fetch->index, fetch->channels));
  if (!suits(texture, dimensions)) return FETCH_WRONG_SHAPE;
  return gives_floats(sampler->format, &sampler->reading) == (fetch->channel_letter == 'f')
             ? FETCH_DONE
             : FETCH_WRONG_TYPE;
}

/** Lays a texture over rows of texels. @p size has its width in bytes. */
static cudaError_t lay_out(Texture *texture, uint64_t address, cudaChannelFormatDesc format,
                           cudaExtent size, size_t pitch) {
  const size_t texel = texel_bytes(format);
  if (texel == 0) return cudaErrorInvalidChannelDescriptor;
  if (size.width < texel || size.height == 0 || size.width > pitch ||
      address % DEVICE.textureAlignment)
    return call_misuse(MISUSE_TEXTURE_LAYOUT, cudaErrorInvalidValue);
  Region *region;
  const uint64_t bytes = (size.height * size.depth - 1) * pitch + size.width;
  const cudaError_t error = check_range(&region, address, bytes, ACTION_READ, call_site());
  texture->address = address;
  texture->sampler =
      (Sampler){.format = format,
                .size = {(int64_t)(size.width / texel), (int64_t)size.height, (int64_t)size.depth},
                .stride = {texel, pitch, pitch * size.height}};
  return error ? error : VALID_IF(region);
}

static cudaError_t bind_resource(Texture *texture) {
  const cudaResourceDesc *resource = &texture->resource;
  if (resource->resType == cudaResourceTypeArray) {
    const Array *array = handle_find(HANDLE_ARRAY, resource->res.array.array);
    if (!array) return cudaErrorInvalidResourceHandle;
    texture->dimensions = array->extent.depth ? 3 : array->extent.height ? 2 : 1;
    if (array->flags & cudaArrayLayered)
      texture->dimensions = array->extent.height ? LAYERED_2D : LAYERED_1D;
    return lay_out(texture, array->address, array->format, array_bytes(array),
                   array_bytes(array).width);
  }
  if (resource->resType == cudaResourceTypeLinear) {
    const size_t bytes = resource->res.linear.sizeInBytes;
    return lay_out(texture, (uintptr_t)resource->res.linear.devPtr, resource->res.linear.desc,
                   (cudaExtent){bytes, 1, 1}, bytes);
  }
  const size_t pitch = resource->res.pitch2D.pitchInBytes;
  if (resource->resType != cudaResourceTypePitch2D) return cudaErrorInvalidValue;
  if (pitch % DEVICE.texturePitchAlignment)
    return call_misuse(MISUSE_TEXTURE_LAYOUT, cudaErrorInvalidValue);
  texture->dimensions = 2;
  const cudaChannelFormatDesc format = resource->res.pitch2D.desc;
  const cudaExtent size = {resource->res.pitch2D.width * texel_bytes(format),
                           resource->res.pitch2D.height, 1};
  return lay_out(texture, (uintptr_t)resource->res.pitch2D.devPtr, format, size, pitch);
}

static cudaError_t check_reading(const Texture *texture, const cudaTextureDesc *reading) {
  const cudaChannelFormatDesc format = texture->sampler.format;
  const bool normalises = reading->readMode == cudaReadModeNormalizedFloat;
  if (reading->filterMode > cudaFilterModeLinear || reading->readMode > cudaReadModeNormalizedFloat)
    return cudaErrorInvalidValue;
  if (normalises && format.x == 32)
    return call_misuse(MISUSE_TEXTURE_READING, cudaErrorInvalidNormSetting);
  return reading->filterMode == cudaFilterModeLinear && !gives_floats(format, reading)
             ? call_misuse(MISUSE_TEXTURE_READING, cudaErrorInvalidFilterSetting)
             : cudaSuccess;
}

static cudaError_t create(cudaTextureObject_t *handle, const cudaResourceDesc *resource,
                          const cudaTextureDesc *reading, const void *view) {
  if (!handle || !resource || !reading) return cudaErrorInvalidValue;
  if (view || reading->sRGB || resource->resType == cudaResourceTypeMipmappedArray)
    call_unsupported("a texture with a resource view, mipmaps or sRGB");
  *handle = 0;
  Texture texture = {.resource = *resource};
  cudaError_t error = bind_resource(&texture);
  if (!error) error = check_reading(&texture, reading);
  if (error) return error;
  texture.sampler.reading = *reading;
  Texture *kept = emulator_allocate(sizeof *kept);
  *kept = texture;
  *handle = (uintptr_t)handle_create(HANDLE_TEXTURE, kept);
  return cudaSuccess;
}

static cudaError_t destroy(cudaTextureObject_t handle) {
  if (!handle) return cudaSuccess;
  Texture *texture = handle_find(HANDLE_TEXTURE, (void *)(uintptr_t)handle);
  if (!texture) return cudaErrorInvalidValue;
  memo_forget();
  free(texture);
  handle_destroy((void *)(uintptr_t)handle);
  return cudaSuccess;
}

static cudaError_t describe(cudaTextureObject_t handle, cudaResourceDesc *resource,
                            cudaTextureDesc *reading) {
  const Texture *texture = handle_find(HANDLE_TEXTURE, (void *)(uintptr_t)handle);
  if (!texture) return cudaErrorInvalidValue;
  return resource ? GIVE(resource, texture->resource) : GIVE(reading, texture->sampler.reading);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *reading,
                                    const cudaResourceViewDesc *view) {
  return CALL(create(texture, resource, reading, view));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return CALL(destroy(texture));
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t texture) {
  return CALL(describe(texture, resource, NULL));
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *reading, cudaTextureObject_t texture) {
  return CALL(describe(texture, NULL, reading));
}
