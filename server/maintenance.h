/* A thread for work that time brings due. Every server runs it, and they may overlap. */
#ifndef SERVER_MAINTENANCE_H
#define SERVER_MAINTENANCE_H

#include "common/error.h"

bool maintenance_start(struct error *error);
void maintenance_stop(void);

#endif
