BEGIN TRANSACTION;
CREATE TABLE absences (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (server, member)
);
INSERT INTO "absences" VALUES(1456074443980800013,1456074443980800025,1767801600.0);
CREATE TABLE admin_jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    due_at REAL,
    details TEXT NOT NULL,
    UNIQUE (server, kind)
);
INSERT INTO "admin_jobs" VALUES(1,1456074443980800013,'retrain',NULL,NULL,'{"server":1456074443980800013,"kind":"retrain","channel":1456074443980800016,"area":"demo","town":"","centre":"","timezone":"","tries":1,"succeeded":true,"outcome":"The model of demo is up to date.","tried_at":"2026-01-07T16:00:00Z","id":1,"downloads":[]}');
CREATE TABLE "answers" (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    topic TEXT NOT NULL,
    value TEXT NOT NULL,
    is_public INTEGER NOT NULL,
    day INTEGER NOT NULL,
    PRIMARY KEY (server, member, place, topic),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "answers" VALUES(1456074443980800013,1456074443980800022,'yelp:7c84SCem5khWjul8f1Cdk3','price','2',1,20460);
CREATE TABLE baskets (
    dinner INTEGER NOT NULL,
    member INTEGER NOT NULL,
    server INTEGER NOT NULL,
    place TEXT NOT NULL,
    day INTEGER NOT NULL,
    lines TEXT NOT NULL,
    PRIMARY KEY (dinner, member),
    FOREIGN KEY (dinner, member) REFERENCES participants ON DELETE CASCADE
);
INSERT INTO "baskets" VALUES(8361518384750833,1456074443980800023,1456074443980800013,'yelp:Fch8qeTjobou3lEEm0thqP',20459,'[{"name":"garlic naan","quantity":2,"price":[350,"USD"],"remark":"well done"}]');
CREATE TABLE candidates (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    place TEXT NOT NULL,
    origin TEXT NOT NULL,
    added_by INTEGER,
    vetoed INTEGER NOT NULL,
    passed_over INTEGER NOT NULL,
    position INTEGER,
    pick TEXT,
    PRIMARY KEY (dinner, number)
);
INSERT INTO "candidates" VALUES(8361518384750833,0,'yelp:Fch8qeTjobou3lEEm0thqP','member',1456074443980800024,0,0,0,'{"place":{"id":"yelp:Fch8qeTjobou3lEEm0thqP","name":"Saffron Court","categories":["Indian","Restaurants"],"supports":{"step-free":"yes"},"lat":44.202186,"lon":-89.891613,"address":"215 Whisk Avenue, Little Forking","hours":"Mo-Su 12:00-22:30","region":"US","price":3,"stars":4.5,"review_count":18},"km":0.0,"open":true,"order":{"dishes":[{"name":"butter chicken","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"palak paneer","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"rogan josh","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]}],"suits_everyone":true,"unfed":[],"cost_a_head":null},"reasons":[],"needs":[],"beyond":["occasion"],"ruled_out":false,"is_for_turn":false,"reviewed":true}');
INSERT INTO "candidates" VALUES(6993871985017178,0,'yelp:7c84SCem5khWjul8f1Cdk3','ranking',NULL,0,0,0,'{"place":{"id":"yelp:7c84SCem5khWjul8f1Cdk3","name":"The Honest Griddle","categories":["Burgers","American (Traditional)","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.19194,"lon":-89.891677,"address":"219 Market Square, Little Forking","region":"US","price":1,"stars":4.5,"review_count":74},"km":1.1393471956253052,"open":null,"order":{"dishes":[{"name":"cheeseburger","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"veggie burger","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"apple pie","basis":"reviews","vegetarian":true,"course":"dessert","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]}],"suits_everyone":false,"unfed":[],"cost_a_head":null},"reasons":[{"why":"feature","about":["highly rated"]},{"why":"praised","about":["food"]},{"why":"new"}],"needs":[],"beyond":[],"ruled_out":false,"is_for_turn":false,"reviewed":true}');
INSERT INTO "candidates" VALUES(6993871985017178,1,'yelp:vHf3cDffiMl-q1Z08Uc9xg','ranking',NULL,0,0,1,'{"place":{"id":"yelp:vHf3cDffiMl-q1Z08Uc9xg","name":"Basil After Dark","categories":["Thai","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.205721,"lon":-89.89283,"address":"340 Market Square, Little Forking","hours":"Mo-Su 17:00-02:00","region":"US","price":2,"stars":4.5,"review_count":71},"km":0.4050707519054413,"open":true,"order":{"dishes":[{"name":"pad thai","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"pad see ew","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"papaya salad","basis":"reviews","vegetarian":false,"course":"starter","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]}],"suits_everyone":false,"unfed":[],"cost_a_head":null},"reasons":[{"why":"feature","about":["highly rated"]},{"why":"praised","about":["food"]},{"why":"new"}],"needs":[],"beyond":[],"ruled_out":false,"is_for_turn":false,"reviewed":true}');
INSERT INTO "candidates" VALUES(6993871985017178,2,'yelp:parpQpaK_UkjdT3gylIQDN','ranking',NULL,0,0,2,'{"place":{"id":"yelp:parpQpaK_UkjdT3gylIQDN","name":"Dapper Walrus Garden","categories":["Vegan","Vegetarian","Restaurants"],"supports":{"step-free":"yes","vegan":"yes","vegetarian":"yes"},"lat":44.205903,"lon":-89.882777,"address":"68 Pantry Hill, Little Forking","hours":"Mo-Su 17:00-02:00","region":"US","price":2,"stars":4.5,"review_count":33},"km":0.8164799809455872,"open":true,"order":{"dishes":[{"name":"black bean burger","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"jackfruit tacos","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"kale salad","basis":"reviews","vegetarian":true,"course":"starter","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]}],"suits_everyone":false,"unfed":[],"cost_a_head":null},"reasons":[{"why":"feature","about":["highly rated"]},{"why":"praised","about":["ambience"]},{"why":"new"}],"needs":[],"beyond":[],"ruled_out":false,"is_for_turn":false,"reviewed":true}');
INSERT INTO "candidates" VALUES(5795366137014087,0,'yelp:Cu_o4UqJPm9ESrjhG--tZm','ranking',NULL,0,0,0,'{"place":{"id":"yelp:Cu_o4UqJPm9ESrjhG--tZm","name":"Lucky Walrus Bistro","categories":["French","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.190208,"lon":-89.894601,"address":"132 Old Kettle Road, Little Forking","hours":"Mo-Su 11:00-01:00","region":"US","price":2,"stars":4.0,"review_count":41},"km":1.3530815839767456,"open":true,"order":{"dishes":[{"name":"steak frites","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"ratatouille","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"french onion soup","basis":"reviews","vegetarian":false,"course":"starter","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]}],"suits_everyone":false,"unfed":[],"cost_a_head":null},"reasons":[{"why":"feature","about":["highly rated"]},{"why":"praised","about":["food"]},{"why":"new"}],"needs":[],"beyond":[],"ruled_out":false,"is_for_turn":false,"reviewed":true}');
INSERT INTO "candidates" VALUES(5795366137014087,1,'yelp:afR8DJ-GqoNAcMHWLb1Nk2','ranking',NULL,0,0,1,'{"place":{"id":"yelp:afR8DJ-GqoNAcMHWLb1Nk2","name":"Velvet Lantern Thai Kitchen","categories":["Thai","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.190289,"lon":-89.904788,"address":"89 Ladle Lane, Little Forking","region":"US","price":2,"stars":4.0,"review_count":61},"km":1.689290165901184,"open":null,"order":{"dishes":[{"name":"pad see ew","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"green curry","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"tom yum","basis":"reviews","vegetarian":false,"course":"starter","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]}],"suits_everyone":false,"unfed":[],"cost_a_head":null},"reasons":[{"why":"feature","about":["highly rated"]},{"why":"praised","about":["service"]},{"why":"new"}],"needs":[],"beyond":[],"ruled_out":false,"is_for_turn":false,"reviewed":true}');
INSERT INTO "candidates" VALUES(5795366137014087,2,'yelp:AdGwaPV_q0JMa-78AvlbRH','ranking',NULL,0,0,2,'{"place":{"id":"yelp:AdGwaPV_q0JMa-78AvlbRH","name":"The Hickory Telegraph","categories":["Barbeque","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.198478,"lon":-89.907947,"address":"261 Pantry Hill, Little Forking","hours":"Mo-Su 11:00-22:00","region":"US","price":2,"stars":4.0,"review_count":29},"km":1.3658447265625,"open":true,"order":{"dishes":[{"name":"brisket","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"baby back ribs","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]},{"name":"pulled pork","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":"","question":[0,0],"diet":null,"avoided":0,"meat_must_be":[]}],"suits_everyone":false,"unfed":[],"cost_a_head":null},"reasons":[{"why":"feature","about":["highly rated"]},{"why":"praised","about":["food"]},{"why":"new"}],"needs":[],"beyond":[],"ruled_out":false,"is_for_turn":false,"reviewed":true}');
CREATE TABLE channel_defaults (
    server INTEGER NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, channel)
);
INSERT INTO "channel_defaults" VALUES(1456074443980800013,1456074443980800016,'{"wishes":[{"topic":"distance","amount":20.0},{"topic":"spot","value":"the office","point":[44.202186,-89.891613]}]}');
CREATE TABLE corrections (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    changes TEXT NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "corrections" VALUES(1456074443980800013,'own:5acd42516c','{"name":"Chi''s Kitchen","unlisted":true,"region":"US","name_on":"2026-01-07","region_on":"2026-01-07","categories":["Restaurants","Thai"],"kind":"restaurant","hours":"Mo-Su 11:00-22:00","kitchen_hours":"","categories_on":"2026-01-07","hours_on":"2026-01-07","kind_on":"2026-01-07","kitchen_hours_on":"2026-01-07"}');
CREATE TABLE "dinners" (
    serial INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    host INTEGER,
    stage TEXT NOT NULL,
    meal_at REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    deadline REAL NOT NULL,
    due_at REAL,
    went_to TEXT,
    went_to_name TEXT,
    weekly INTEGER,
    message INTEGER,
    left_out TEXT NOT NULL DEFAULT '[]', remind_at REAL, details TEXT NOT NULL DEFAULT '{}');
INSERT INTO "dinners" VALUES(1,8361518384750833,1456074443980800013,1456074443980800016,1456074443980800024,'over',1767747600.0,-21600,1767744000.0,NULL,'yelp:Fch8qeTjobou3lEEm0thqP','Saffron Court',NULL,1456074443980800038,'[]',NULL,'{"party":{},"request":{"at":"2026-01-06T19:00:00","wishes":[{"topic":"place","value":"Saffron Court","places":["yelp:Fch8qeTjobou3lEEm0thqP"]},{"topic":"occasion","value":"takeaway"},{"topic":"only_named"}]},"winner_number":0,"win":{"won_by":"named","votes":0,"of":0},"announcement":1456074443980800038,"event":1456074443980800040,"card":{"source":"demo","miles":true,"newcomers":2},"alternatives":[],"revision":1,"booked_for":0,"was_asked_to_book":false,"orders_closed":false,"order_list":1456074443980800048,"is_split_by_order":false,"bill_message":1456074443980800052}');
INSERT INTO "dinners" VALUES(2,6993871985017178,1456074443980800013,1456074443980800016,1456074443980800022,'announced',1767834000.0,-21600,1767830400.0,1767841200.0,'yelp:7c84SCem5khWjul8f1Cdk3','The Honest Griddle',NULL,1456074506895360044,'[]',1767830400.0,'{"party":{},"request":{"at":"2026-01-07T19:00:00","wishes":[{"topic":"distance","amount":20.0},{"topic":"spot","value":"the office","point":[44.202186,-89.891613]}]},"winner_number":0,"win":{"won_by":"no_votes","votes":0,"of":0},"announcement":1456074506895360049,"event":1456074506895360051,"card":{"source":"demo","miles":true,"newcomers":1},"alternatives":[],"revision":0,"booked_for":0,"was_asked_to_book":false,"orders_closed":false,"order_list":null,"is_split_by_order":false,"bill_message":null}');
INSERT INTO "dinners" VALUES(3,5795366137014087,1456074443980800013,1456074443980800016,1456074443980800022,'voting',1767920400.0,-21600,1767888000.0,1767888000.0,NULL,NULL,NULL,1456074506895360054,'[]',1767886200.0,'{"party":{},"request":{"at":"2026-01-08T19:00:00","wishes":[{"topic":"distance","amount":20.0},{"topic":"spot","value":"the office","point":[44.202186,-89.891613]}]},"winner_number":null,"win":null,"announcement":null,"event":null,"card":{"source":"demo","miles":true,"newcomers":2},"alternatives":[],"revision":0,"booked_for":0,"was_asked_to_book":false,"orders_closed":false,"order_list":null,"is_split_by_order":false,"bill_message":null}');
CREATE TABLE hyperplanes (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    fitted_to TEXT NOT NULL,
    weights BLOB NOT NULL,
    PRIMARY KEY (server, member),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "hyperplanes" VALUES(1456074443980800013,1456074443980800022,'54a7b61ea229548ca5136f1a5e650032',X'1A1E0DC0F68F893FC9C7133F000000003A1D44405D58B93EF3A8873AF3A807BAF3A8873A36B410B944E1343A44E1B4B944E1B439F3A8873A36B4903865FD593CA715F0BB574D13BCE1FE7DBC4063213CBF57F6BB1FDC5B3CB01AFABAB5AD5FBC10056FBCC037673BAB59C83B9E14A23BF275063B72C5363C18B9FA3B0C71FCBB13B7693C0865AEBC31C33AB92EC791BC0865AEBC31C33AB9DC78B1380A65AEBCEE47DABB5D2BADBC2992F0BC6F36B53D90C0EBBBA74D6DBC9641A9BB5E2BADBCFB208C3C2992F0BC05AE68BC9C6EF2BBA34D6DBC5432DB3CA9F8F6BCA9F8F6BCB5722E3D267B553E13F5B0BFD70999BFBAD4BD3D5183693F9314BFBED451FF3D477305BF9EC1FBBECE30403FB904FDBE37F8A73EAE76203E9C32B2BE58A2DB3E');
INSERT INTO "hyperplanes" VALUES(1456074443980800013,1456074443980800023,'60e4a2317a75e88d9f576a4d05f27c48',X'26230AC0663C8B3FAD140B3F0000000007804640C390833E774F893A774F09BA774F893AE57612B99D14373A9D14B7B99D14B739774F893AE5769238F71461BC34DFD2BA945E473CD228DE3AEB36A1BA88C5273CAF19A53BC61E85B9EC3C333C9027D3392B49BA3AB83D45BA5E748CBACF3BBA3B3B5CA93BF1A7F23A69B803BC9E7C183AF616C3BBFBB1C73C4C2F893DF816C3BBFBB1C73C57CB85BCF816C3BB9284933B6192B03B00B6AEBC4235A33CFB2C93BCC4CFB7380BBB103B6092B03B685F633C00B6AEBC1F410BBDCEFDA6BC30D1B7385E4331BCE0AA40BCE0AA40BC24239C3A8A981F3E33D28D3F7A1CA9BF9AFF043F2D8B07BF71D54ABF50AD2EBFEF73FF3E6CC7BC3E84F1503E07158E3EB47C17BEA159B73DE252A0BE62BB6EBE');
INSERT INTO "hyperplanes" VALUES(1456074443980800013,1456074443980800024,'9da95964553648e878e88f90f43e0905',X'CA1618C0986B8B3F0BFD173F0000000050C34640A4F1BB3E027E893A027E09BA027E893A8AA812B9AD52373AAD52B7B9AD52B739027E893A8AA89238728989BB8AECE8BAE7AA2B3CB4D69FBBF7B472BC5457953BEFBE893C81D4C4BA723191BBBA3B7FBBE23DECBA5F28AABA6E37E53B69091C3C9D99E43ABA50743BA3D308BB5B71E83B4BDB31BC1E96A6BBF0160CBB4BDB31BC1E96A6BB5EAF313D4FDB31BCB3B9CBBB5B304BBC13D7ABBC895EC23C9F08A2BCCA2C093D0C8F303D59304BBCAF507DBC14D7ABBCF1FFBDBCD537973CC62C093D24579EBB6FF97CBC6FF97CBC9835D3BC57E7E13EE1B69BBFBDB9283F515429BFC57AC4BE385A83BF37F9953E509BCFBCBC49233E00FB05BC617564BEB68980BFF3C8CD3E3B7347BE31415FBE');
CREATE TABLE kept_places (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    id TEXT NOT NULL,
    area TEXT NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, id)
);
INSERT INTO "kept_places" VALUES(1456074443980800013,'osm:node/1','portlow','{"name":"Harbour Inn","town":"portlow"}');
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    dinner INTEGER,
    creditor INTEGER NOT NULL,
    debtor INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    currency TEXT NOT NULL,
    at REAL NOT NULL,
    UNIQUE (dinner, debtor)
);
INSERT INTO "ledger" VALUES(4169171219119486,1456074443980800013,8361518384750833,1456074443980800024,1456074443980800023,1500,'USD',1767747600.0);
INSERT INTO "ledger" VALUES(6073661894264553,1456074443980800013,8361518384750833,1456074443980800024,1456074443980800024,1501,'USD',1767747600.0);
CREATE TABLE menus (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    summary TEXT NOT NULL,
    items BLOB NOT NULL,
    UNIQUE (server, place)
);
INSERT INTO "menus" VALUES(1,1456074443980800013,'yelp:7c84SCem5khWjul8f1Cdk3','{"source":{"provider":"member","read":"2026-01-07","url":""},"currency":"","mains":[[16448,14]],"understood":{"16384":1},"words":" chana masala \n","foods":[16384],"courses":["main"],"marked":{},"outdated":false}',X'789C158C410A80300C04BF227B56A8220ABDFA0CF1103560C1A8A4EAA5F4EFC6DBEE304C423C1F5D183EE1D2F30D2B2B3C8465B651429956FB8D6BBACAD595EB8D3DBA1B422E116E96083F261C24D6C0B0D1418550A49DCCBC34FCE9BACD53FE00EA2620C7');
CREATE TABLE notes (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    stars REAL NOT NULL,
    day INTEGER NOT NULL,
    note TEXT NOT NULL,
    UNIQUE (server, member, place, note),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "notes" VALUES(1456074443980800013,1456074443980800022,'yelp:Fch8qeTjobou3lEEm0thqP',5.0,20460,'Lovely naan, and crème brûlée');
CREATE TABLE opt_outs (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, server)
);
INSERT INTO "opt_outs" VALUES(1456074443980800013,1456074443980800025,1767801600.0);
INSERT INTO "opt_outs" VALUES(0,1456074443980800026,1767801600.0);
CREATE TABLE outbox (
    id INTEGER NOT NULL UNIQUE,
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    claimed_at REAL,
    due_at REAL
);
INSERT INTO "outbox" VALUES(3846134335739961,8361518384750833,'redraw',NULL,1767715200.0,NULL);
INSERT INTO "outbox" VALUES(5680381365883496,8361518384750833,'event',NULL,1767715200.0,NULL);
INSERT INTO "outbox" VALUES(291691126734938,8361518384750833,'invitation',NULL,1767715200.0,NULL);
INSERT INTO "outbox" VALUES(4166827524603792,8361518384750833,'unconfirmed_needs',NULL,1767715200.0,NULL);
INSERT INTO "outbox" VALUES(3160650881010363,8361518384750833,'unconfirmed_needs',NULL,1767715200.0,NULL);
INSERT INTO "outbox" VALUES(1377797186712076,8361518384750833,'redraw',NULL,1767715200.0,NULL);
INSERT INTO "outbox" VALUES(8855681535436782,8361518384750833,'order_list',NULL,1767715200.0,NULL);
INSERT INTO "outbox" VALUES(3779318405656324,8361518384750833,'bill',NULL,1767715200.0,NULL);
INSERT INTO "outbox" VALUES(6484388056709918,8361518384750833,'how_was_it',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(5275061990601349,6993871985017178,'invitation',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(5340594369976518,6993871985017178,'redraw',NULL,NULL,NULL);
INSERT INTO "outbox" VALUES(373217670630796,6993871985017178,'decision',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(7076925814770054,6993871985017178,'event',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(7866106750311887,6993871985017178,'unconfirmed_needs',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(5522300778661946,6993871985017178,'unconfirmed_needs',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(3811448460514924,5795366137014087,'invitation',NULL,1767801600.0,NULL);
CREATE TABLE participants (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (dinner, member)
);
INSERT INTO "participants" VALUES(8361518384750833,1456074443980800024,'{"member":1456074443980800024,"name":"Chi","happiness":{"yelp:Fch8qeTjobou3lEEm0thqP":0.8396166563034058},"owed":0.0}');
INSERT INTO "participants" VALUES(8361518384750833,1456074443980800023,'{"member":1456074443980800023,"name":"Ben","happiness":{"yelp:Fch8qeTjobou3lEEm0thqP":0.8483061194419861},"owed":0.0,"order":[{"name":"garlic naan","quantity":2,"price":[350,"USD"],"remark":"well done"}]}');
INSERT INTO "participants" VALUES(6993871985017178,1456074443980800022,'{"member":1456074443980800022,"name":"Ana","happiness":{"yelp:7c84SCem5khWjul8f1Cdk3":1.189253807067871,"yelp:vHf3cDffiMl-q1Z08Uc9xg":1.8680146932601929,"yelp:parpQpaK_UkjdT3gylIQDN":1.040492296218872},"owed":0.0}');
INSERT INTO "participants" VALUES(6993871985017178,1456074443980800023,'{"member":1456074443980800023,"name":"Ben","happiness":{"yelp:7c84SCem5khWjul8f1Cdk3":1.872159481048584,"yelp:vHf3cDffiMl-q1Z08Uc9xg":1.5193114280700684,"yelp:parpQpaK_UkjdT3gylIQDN":1.0016168355941772},"owed":0.0,"status":"invited"}');
INSERT INTO "participants" VALUES(5795366137014087,1456074443980800022,'{"member":1456074443980800022,"name":"Ana","happiness":{"yelp:Cu_o4UqJPm9ESrjhG--tZm":0.8754371404647827,"yelp:afR8DJ-GqoNAcMHWLb1Nk2":1.767256259918213,"yelp:AdGwaPV_q0JMa-78AvlbRH":0.7940285801887512}}');
INSERT INTO "participants" VALUES(5795366137014087,1456074443980800023,'{"member":1456074443980800023,"name":"Ben","happiness":{"yelp:Cu_o4UqJPm9ESrjhG--tZm":0.9073721766471863,"yelp:afR8DJ-GqoNAcMHWLb1Nk2":1.3482639789581299,"yelp:AdGwaPV_q0JMa-78AvlbRH":1.7405660152435303},"status":"invited"}');
INSERT INTO "participants" VALUES(5795366137014087,1456074443980800024,'{"member":1456074443980800024,"name":"Chi","happiness":{"yelp:Cu_o4UqJPm9ESrjhG--tZm":0.8238525390625,"yelp:afR8DJ-GqoNAcMHWLb1Nk2":0.8660880923271179,"yelp:AdGwaPV_q0JMa-78AvlbRH":0.8269713521003723},"status":"invited"}');
CREATE TABLE profiles (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, member)
);
INSERT INTO "profiles" VALUES(1456074443980800013,1456074443980800022,'{"yelp_id":"AnaOfLittleForking0001","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":-0.02,"Barbeque":-0.038,"Breakfast & Brunch":-0.05,"Burgers":-0.02,"Chinese":0.017,"Coffee & Tea":-0.05,"French":-0.035,"Greek":-0.037,"Halal":-0.036,"Indian":0.148,"Italian":-0.022,"Japanese":-0.014,"Korean":0.007,"Mediterranean":-0.037,"Mexican":0.019,"Middle Eastern":-0.036,"Pizza":-0.04,"Seafood":-0.032,"Sushi Bars":-0.014,"Thai":0.078,"Vegan":-0.033,"Vegetarian":-0.033,"Vietnamese":0.087}}');
INSERT INTO "profiles" VALUES(1456074443980800013,1456074443980800023,'{"yelp_id":"BenOfLittleForking0002","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.082,"Barbeque":0.144,"Breakfast & Brunch":-0.012,"Burgers":0.082,"Chinese":-0.027,"Coffee & Tea":-0.012,"French":-0.007,"Greek":0.013,"Halal":-0.034,"Indian":-0.02,"Italian":-0.035,"Japanese":-0.012,"Mediterranean":0.013,"Mexican":0.041,"Middle Eastern":-0.034,"Pizza":-0.035,"Seafood":-0.055,"Sushi Bars":-0.012,"Thai":-0.013,"Vegan":-0.026,"Vegetarian":-0.026},"preferences":{"likes":["Thai"],"avoids":2,"needs":["vegetarian"]},"questions":[{"first":"yelp:joVa1TvmIN7IBdKbGfVlJy","second":"yelp:_Mwb2gw-ATedHQa2VT5ahp","winner":null}],"shares_needs":false}');
INSERT INTO "profiles" VALUES(1456074443980800013,1456074443980800024,'{"yelp_id":"-ChiOfLittleForking003","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":-0.024,"Barbeque":-0.017,"Breakfast & Brunch":-0.035,"Burgers":-0.024,"Chinese":0.104,"Coffee & Tea":-0.035,"French":-0.01,"Greek":-0.017,"Halal":-0.037,"Indian":-0.006,"Italian":-0.039,"Japanese":0.096,"Korean":0.1,"Mediterranean":-0.017,"Mexican":-0.036,"Middle Eastern":-0.037,"Pizza":-0.04,"Seafood":0.052,"Sushi Bars":0.096,"Thai":-0.017,"Vegan":-0.038,"Vegetarian":-0.038,"Vietnamese":-0.035},"vetoes":["own:5acd42516c"]}');
INSERT INTO "profiles" VALUES(1456074443980800013,1456074443980800025,'{}');
CREATE TABLE published_stars (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    stars REAL NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "published_stars" VALUES(1456074443980800013,'yelp:Fch8qeTjobou3lEEm0thqP',4.5);
CREATE TABLE ratings (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    stars REAL NOT NULL CHECK (stars BETWEEN 1 AND 5),
    day INTEGER NOT NULL,
    counted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (server, member, place),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "ratings" VALUES(1456074443980800013,1456074443980800022,'yelp:Fch8qeTjobou3lEEm0thqP',5.0,20460,1);
INSERT INTO "ratings" VALUES(1456074443980800013,1456074443980800023,'yelp:Fch8qeTjobou3lEEm0thqP',4.0,20460,1);
INSERT INTO "ratings" VALUES(1456074443980800013,1456074443980800024,'yelp:Fch8qeTjobou3lEEm0thqP',4.0,20460,1);
CREATE TABLE saves (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    member_name TEXT NOT NULL,
    place TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('favourite', 'want to try')),
    day INTEGER NOT NULL,
    why TEXT NOT NULL,
    PRIMARY KEY (server, member, place),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "saves" VALUES(1456074443980800013,1456074443980800024,'Chi','yelp:Fch8qeTjobou3lEEm0thqP','want to try',20460,'The naan');
INSERT INTO "saves" VALUES(1456074443980800013,1456074443980800023,'Ben','osm:node/1','favourite',20460,'');
CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    details TEXT NOT NULL DEFAULT '{}',
    left_at REAL
, version INTEGER NOT NULL DEFAULT 0, generation INTEGER NOT NULL DEFAULT 0, ledger_writes INTEGER NOT NULL DEFAULT 0);
INSERT INTO "servers" VALUES(1456074443980800013,'{"area":"demo","centre":[44.202186,-89.891613],"miles":true}',NULL,-7314905432522315531,380450571237069984,10);
CREATE TABLE shared_areas (
    area TEXT NOT NULL,
    server INTEGER NOT NULL,
    PRIMARY KEY (area, server)
);
INSERT INTO "shared_areas" VALUES('demo',1456074443980800013);
CREATE TABLE spots (
    server INTEGER NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    PRIMARY KEY (server, key)
);
INSERT INTO "spots" VALUES(1456074443980800013,'office','the office',44.202186,-89.891613);
CREATE TABLE training_runs (
    area TEXT PRIMARY KEY,
    details TEXT NOT NULL
);
INSERT INTO "training_runs" VALUES('demo','{"finished":"2026-01-07T16:00:00Z","succeeded":true,"outcome":"The model of demo is up to date."}');
CREATE TABLE votes (
    dinner INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    shown TEXT NOT NULL, is_secret INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (dinner, member),
    FOREIGN KEY (dinner, member) REFERENCES participants ON DELETE CASCADE
);
INSERT INTO "votes" VALUES(5795366137014087,1456074443980800022,'yelp:afR8DJ-GqoNAcMHWLb1Nk2','["yelp:Cu_o4UqJPm9ESrjhG--tZm","yelp:afR8DJ-GqoNAcMHWLb1Nk2","yelp:AdGwaPV_q0JMa-78AvlbRH"]',0);
CREATE TABLE weeklies (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    due_at REAL NOT NULL,
    details TEXT NOT NULL
);
INSERT INTO "weeklies" VALUES(1936543721502215,1456074443980800013,1767801600.0,'{"id":1936543721502215,"server":1456074443980800013,"channel":1456074443980800016,"host":1456074443980800022,"party":{"participants":[{"member":1456074443980800022,"name":"Ana"},{"member":1456074443980800023,"name":"Ben"}]},"request":{"at":"2026-01-11T19:00:00","wishes":[{"topic":"distance","amount":20.0},{"topic":"spot","value":"the office","point":[44.202186,-89.891613]}]},"due_at":"2026-01-07T16:00:00Z","weekdays":[6],"every_weeks":1,"week_of_month":null,"skipped":[],"unanswered":0}');
CREATE INDEX outbox_by_dinner ON outbox (dinner);
CREATE INDEX outbox_due ON outbox (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX admin_jobs_due ON admin_jobs (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ratings_by_place ON ratings (server, place, stars);
CREATE INDEX candidates_by_member ON candidates (added_by) WHERE added_by IS NOT NULL;
CREATE INDEX participants_by_member ON participants (member);
CREATE INDEX dinners_by_server ON dinners (server);
CREATE INDEX dinners_by_host ON dinners (host);
CREATE INDEX dinners_outings ON dinners (server, meal_at) WHERE went_to IS NOT NULL;
CREATE INDEX dinners_due ON dinners (due_at) WHERE due_at IS NOT NULL;
CREATE TRIGGER too_few_raters AFTER DELETE ON ratings BEGIN
    DELETE FROM published_stars WHERE server = old.server AND place = old.place
        AND (SELECT count(*) FROM ratings WHERE server = old.server AND place = old.place) < 3;
END;
CREATE INDEX dinners_left_out ON dinners (left_out) WHERE left_out != '[]';
CREATE INDEX dinners_to_remind ON dinners (remind_at) WHERE remind_at IS NOT NULL;
CREATE TRIGGER server_added AFTER INSERT ON servers BEGIN
    UPDATE servers SET version = random(), generation = random() WHERE id = new.id;
END;
CREATE TRIGGER correction_added AFTER INSERT ON corrections BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER correction_changed AFTER UPDATE ON corrections BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER correction_removed AFTER DELETE ON corrections BEGIN
    UPDATE servers SET version = random() WHERE id = old.server;
END;
CREATE INDEX votes_by_member ON votes (member);
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER rating_changed AFTER UPDATE ON ratings BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    UPDATE servers SET version = random() WHERE id = old.server;
END;
CREATE TRIGGER note_added AFTER INSERT ON notes BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER note_changed AFTER UPDATE ON notes BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER note_removed AFTER DELETE ON notes BEGIN
    UPDATE servers SET version = random() WHERE id = old.server;
END;
CREATE TRIGGER save_added AFTER INSERT ON saves BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER save_changed AFTER UPDATE ON saves BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER save_removed AFTER DELETE ON saves BEGIN
    UPDATE servers SET version = random() WHERE id = old.server;
END;
CREATE TRIGGER answer_added AFTER INSERT ON answers BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER answer_changed AFTER UPDATE ON answers BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER answer_removed AFTER DELETE ON answers BEGIN
    UPDATE servers SET version = random() WHERE id = old.server;
END;
CREATE INDEX dinners_by_channel ON dinners (server, channel, meal_at);
CREATE INDEX ledger_by_creditor ON ledger (creditor, server, debtor, currency, amount);
CREATE INDEX ledger_by_debtor ON ledger (debtor, server, creditor, currency, amount);
CREATE INDEX ledger_by_server ON ledger (server, dinner, at);
CREATE TRIGGER ledger_added AFTER INSERT ON ledger BEGIN
    UPDATE servers SET ledger_writes = ledger_writes + 1 WHERE id = new.server;
END;
CREATE TRIGGER ledger_removed AFTER DELETE ON ledger BEGIN
    UPDATE servers SET ledger_writes = ledger_writes + 1 WHERE id = old.server;
END;
CREATE INDEX baskets_by_day ON baskets (server, day);
CREATE INDEX baskets_by_member ON baskets (member, server, place, day);
CREATE TRIGGER basket_added AFTER INSERT ON baskets BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER basket_removed AFTER DELETE ON baskets BEGIN
    UPDATE servers SET version = random() WHERE id = old.server;
END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('admin_jobs',1);
INSERT INTO "sqlite_sequence" VALUES('menus',1);
COMMIT;
PRAGMA user_version = 20;
