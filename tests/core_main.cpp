#include "tests/support/runner.hpp"

int main(int argc, char** argv) {
    return weft::test::runTests(argc, argv);
}
