// Links only if the headers give C linkage, and succeeds only if they match the library.
#include <sinew/sinew.h>

#include <string>

int main()
{
    return std::string(sn_version()) == SN_VERSION && sn_simulation_version() == SN_SIMULATION_VERSION ? 0 : 1;
}
