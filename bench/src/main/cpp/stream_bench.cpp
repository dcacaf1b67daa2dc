// One end of a stream on the C++ reference implementation (openPMD-api). StreamEnd.java says what each does.
// usage: stream_bench send|receive STREAM STEPS ELEMENTS overlapping|singly OPTIONS_JSON
#include <openPMD/openPMD.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <numeric>
#include <vector>

using namespace openPMD;

namespace {

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

void send(Series &series, uint64_t steps, std::vector<double> &values, bool singly) {
    std::iota(values.begin(), values.end(), 0.0);
    std::vector<double> seconds;
    std::string checksum;
    double start = 0;
    for (uint64_t step = 0; step < steps; ++step) {
        if (singly || step == 1) start = now();
        values[0] = step;
        auto iteration = series.writeIterations()[step];
        auto rho = iteration.meshes["rho"][RecordComponent::SCALAR];
        rho.resetDataset({Datatype::DOUBLE, {values.size()}});
        rho.storeChunkRaw(values.data(), {0}, {values.size()});
        iteration.close();
        if (singly || step == 0) std::getline(std::cin, checksum);
        if (singly) seconds.push_back(now() - start);
    }
    for (uint64_t step = 1; !singly && step < steps; ++step) std::getline(std::cin, checksum);
    if (!singly) seconds.push_back(now() - start);
    std::sort(seconds.begin(), seconds.end());
    std::printf("stream\t%.9f\t%s\n", seconds[seconds.size() / 2], checksum.c_str());
}

void receive(Series &series, std::vector<double> &values) {
    double checksum = 0;
    for (auto iteration : series.readIterations()) {
        iteration.meshes["rho"][RecordComponent::SCALAR].loadChunkRaw(values.data(), {0}, {values.size()});
        iteration.seriesFlush();
        for (size_t at = 0; at < values.size(); at += 4099) checksum += values[at];
        std::printf("%.1f\n", checksum);
        std::fflush(stdout);
        iteration.close();
    }
}

}  // namespace

int main(int count, char **words) {
    if (count != 7) return 2;
    bool sends = std::string(words[1]) == "send";
    std::vector<double> values(std::stoull(words[4]));
    Series series(words[2], sends ? Access::CREATE : Access::READ_LINEAR, words[6]);
    if (sends) send(series, std::stoull(words[3]), values, std::string(words[5]) == "singly");
    else receive(series, values);
    series.close();
}
