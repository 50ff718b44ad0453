// The line of hand_loop.c as SystemC's users write it: a thread for each server, a FIFO before each station.
//     peer_systemc N c rho customers
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <vector>
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <systemc>

using namespace sc_core;

int sc_main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    const int length = std::atoi(argv[1]), servers = std::atoi(argv[2]);
    const double service = std::atof(argv[3]) * servers;
    const long customers = std::atol(argv[4]);
    sc_report_handler::set_actions(SC_INFO, SC_DO_NOTHING);
    sc_set_time_resolution(1, SC_NS);

    std::mt19937 generator(1);
    std::exponential_distribution<double> exponential;
    std::vector<std::unique_ptr<sc_fifo<double>>> queues;
    for (int i = 0; i < length; i++)
        queues.push_back(std::make_unique<sc_fifo<double>>(1024));
    double total = 0;
    long finished = 0;

    sc_spawn([&] {
        for (;;) {
            wait(exponential(generator), SC_SEC);
            queues[0]->write(sc_time_stamp().to_seconds());
        }
    });
    for (int i = 0; i < length * servers; i++) {
        sc_spawn([&, station = i / servers] {
            for (;;) {
                const double born = queues[station]->read();
                wait(service * exponential(generator), SC_SEC);
                if (station + 1 < length) {
                    queues[station + 1]->write(born);
                    continue;
                }
                total += sc_time_stamp().to_seconds() - born;
                if (++finished == customers)
                    sc_stop();
            }
        });
    }
    sc_start();
    std::printf("%.6f\n", total / static_cast<double>(finished));
    return 0;
}
