// The trigger's latency through three MPI ranks. bench/end_to_end.sh builds it. The front end sends
// one packet at a time, and stops its clock when the merger says that the tracks have arrived.
#define main demo_main
#include "../week04/trigger/ranks.cu"
#undef main

#include <algorithm>

// The first packet warms up.
enum { PACKETS = 1001 };

static void timed_front_end(void) {
  static double microseconds[PACKETS];
  PacketHeader *packet = (PacketHeader *)calloc(1, PACKET_MAX_BYTES);
  for (int id = 0; id <= PACKETS; id++) {
    int bytes = pions_packet(id, packet);
    double began = MPI_Wtime();
    MPI_Send(packet, bytes, MPI_BYTE, WORKER, TAG_DATA, MPI_COMM_WORLD);
    receive(NULL, 0, MERGER);
    if (id > 0) microseconds[id - 1] = 1e6 * (MPI_Wtime() - began);
  }
  MPI_Send(NULL, 0, MPI_BYTE, WORKER, TAG_END, MPI_COMM_WORLD);
  free(packet);
  std::sort(microseconds, microseconds + PACKETS);
  printf("trigger, through three MPI ranks: median %.0f us, 99th percentile %.0f us\n",
         microseconds[PACKETS / 2], microseconds[PACKETS * 99 / 100]);
}

// Returns whether every packet gave tracks.
static bool answering_merger(void) {
  static Verdict verdict;
  bool sound = true;
  while (await(WORKER) >= 0) {
    receive(&verdict, sizeof verdict, WORKER);
    MPI_Send(NULL, 0, MPI_BYTE, FRONT_END, TAG_DATA, MPI_COMM_WORLD);
    sound = sound && verdict.status == PACKET_OK && verdict.count > 0;
  }
  return sound;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == FRONT_END) timed_front_end();
  if (rank == WORKER) gpu_worker();
  bool sound = rank != MERGER || answering_merger();
  MPI_Finalize();
  return !sound;
}
