/* Loads the HIP runtime as the judge does, and prints how that went. */
#include <stdio.h>

#include "judge/device/driver.h"

int main(void) {
    struct driver driver;
    struct error error;
    puts(driver_load(DEVICE_HIP, &driver, &error) ? "it finds a card" : error.message);
    return 0;
}
