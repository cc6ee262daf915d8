corrie_module(ecs
  SOURCES column.cpp entities.cpp events.cpp id_table.cpp query.cpp realm_rows.cpp scheduler.cpp schema.cpp
          snapshot.cpp store.cpp tables.cpp tick.cpp
  USES core)
