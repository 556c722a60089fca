#include "store/users.h"

#include "caller.h"

gint64 users_find(Db *db, const char *name, gint64 account)
{
    gint64 uid = db_int(db, "SELECT uid FROM users WHERE gateway_name = ?1", TEXT(name));
    if (uid || account != NO_UID)
        return uid ? uid : account;
    /* A directory service that is down must not split a user in two. A uid without an account
     * goes by its number, which is no name. */
    uid = db_int(db, "SELECT uid FROM users WHERE name = ?1 AND name <> CAST(uid AS TEXT)",
                 TEXT(name));
    return uid ? uid : NO_UID;
}

gint64 users_admit(Db *db, const char *name)
{
    gint64 uid = users_find(db, name, NO_UID);
    if (uid != NO_UID)
        return uid;
    return db_insert(db,
                     "INSERT INTO users (uid, name, gateway_name)"
                     " SELECT ifnull(max(uid) + 1, ?2), ?1, ?1 FROM users WHERE uid >= ?2",
                     TEXT(name), INT(FIRST_WEB_UID));
}

bool users_has(Db *db, gint64 uid)
{
    return db_int(db, "SELECT 1 FROM users WHERE uid = ?1", INT(uid));
}
