#include "week04/checking/finder_drive.h"

#ifdef __CUDA_EMULATOR__
#include <emulator/hooks.h>
#endif

static void call_stage(cudaStream_t stream) {
#ifdef __CUDA_EMULATOR__
  if (drive_real("counted") > 0)
    emulator_advance_count(drive_buffer("cells.count"), (QueueCount)drive_real("counted"));
#endif
  find_doublets(given_event(), given_cuts(), given_cells(stage_output), stream);
}
