BEGIN TRANSACTION;
CREATE TABLE absences (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (server, member)
);
INSERT INTO "absences" VALUES(1456074443980800015,1456074443980800027,1767801600.0);
CREATE TABLE admin_jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    due_at REAL,
    details TEXT NOT NULL,
    UNIQUE (server, kind)
);
INSERT INTO "admin_jobs" VALUES(1,1456074443980800015,'retrain',NULL,NULL,'{"server":1456074443980800015,"kind":"retrain","channel":1456074443980800018,"area":"demo","town":"","centre":"","timezone":"","tries":1,"succeeded":true,"outcome":"The model of demo is up to date.","tried_at":"2026-01-07T16:00:00Z","id":1}');
CREATE TABLE answers (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    topic TEXT NOT NULL,
    value TEXT NOT NULL,
    is_public INTEGER NOT NULL,
    PRIMARY KEY (server, member, dinner, topic),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "answers" VALUES(1456074443980800015,1456074443980800024,5791305216698276,'price','2',1);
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
INSERT INTO "candidates" VALUES(5791305216698276,0,'yelp:VTeahwtBoVJVgv2slIf2K8','ranking',NULL,0,0,0,'{"place":{"id":"yelp:VTeahwtBoVJVgv2slIf2K8","name":"Crooked Magpie Bistro","categories":["French","Restaurants"],"supports":{"vegetarian":"yes"},"lat":44.185135,"lon":-89.89174,"address":"347 Colander Street, Little Forking","price":2,"stars":4.5,"review_count":76},"least":1.1034948825836182,"average":1.4990858435630798,"km":0.8962733745574951,"open":null,"closes":null,"hours":"","order":[{"name":"steak frites","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"duck confit","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"coq au vin","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""}],"reasons":["highly rated","praised for its service"],"doubtful":false,"shows_figures":false,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(5791305216698276,1,'yelp:vHf3cDffiMl-q1Z08Uc9xg','ranking',NULL,0,0,1,'{"place":{"id":"yelp:vHf3cDffiMl-q1Z08Uc9xg","name":"Basil After Dark","categories":["Thai","Restaurants"],"supports":{"gluten-free":"yes","step-free":"yes","vegetarian":"yes"},"lat":44.195206,"lon":-89.895615,"address":"213 Teaspoon Row, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.0,"review_count":36},"least":-0.665265679359436,"average":0.3659858703613281,"km":1.527312159538269,"open":true,"closes":"2026-01-07T22:30:00","hours":"12:00-22:30","order":[{"name":"pad thai","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"pad see ew","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"drunken noodles","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""}],"reasons":["praised for its atmosphere"],"doubtful":false,"shows_figures":false,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(5791305216698276,2,'yelp:lcA-rKmdDCnaPaHojIIvZX','ranking',NULL,0,0,2,'{"place":{"id":"yelp:lcA-rKmdDCnaPaHojIIvZX","name":"Midnight Umbrella Cantina","categories":["Mexican","Restaurants"],"supports":{"gluten-free":"yes","step-free":"yes","vegetarian":"yes"},"lat":44.217416,"lon":-89.910032,"address":"344 Pantry Hill, Little Forking","hours":"Mo-Th 11:00-22:00; Fr 11:00-24:00; Sa 00:00-01:00,11:00-24:00; Su 00:00-01:00,11:00-22:00","price":4,"stars":4.0,"review_count":67},"least":0.7270536422729492,"average":1.0011640787124634,"km":3.950286626815796,"open":true,"closes":"2026-01-07T22:00:00","hours":"11:00-22:00","order":[{"name":"carne asada","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"al pastor","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"guacamole","basis":"reviews","vegetarian":true,"course":"starter","ask":false,"remark":"vegetarian","price":null,"currency":""}],"reasons":["praised for its service"],"doubtful":false,"shows_figures":false,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(8966284050108699,0,'yelp:33dch5cZ_EWPt4mE1py1TX','ranking',NULL,0,0,0,'{"place":{"id":"yelp:33dch5cZ_EWPt4mE1py1TX","name":"Rainy Bicycle Cantina","categories":["Mexican","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.236,"lon":-89.915822,"address":"259 Whisk Avenue, Little Forking","hours":"Mo-Su 11:30-23:00","price":1,"stars":4.0,"review_count":68},"least":0.7166227400302881,"average":1.109597623348236,"km":6.065070152282715,"open":true,"closes":"2026-01-08T23:00:00","hours":"11:30-23:00","order":[{"name":"carne asada","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"chile relleno","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":"vegetarian","price":null,"currency":""},{"name":"guacamole","basis":"reviews","vegetarian":true,"course":"starter","ask":false,"remark":"vegetarian","price":null,"currency":""}],"reasons":["highly rated","praised for its service"],"doubtful":false,"shows_figures":true,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(8966284050108699,1,'yelp:AdGwaPV_q0JMa-78AvlbRH','ranking',NULL,0,0,1,'{"place":{"id":"yelp:AdGwaPV_q0JMa-78AvlbRH","name":"The Hickory Telegraph","categories":["Barbeque","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.197721,"lon":-89.90379,"address":"221 Pantry Hill, Little Forking","price":2,"stars":4.0,"review_count":42},"least":0.2633626759052271,"average":0.8034545580546061,"km":1.7158215045928955,"open":null,"closes":null,"hours":"","order":[{"name":"brisket","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"pulled pork","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"baby back ribs","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""}],"reasons":["highly rated","praised for its value"],"doubtful":false,"shows_figures":true,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(8966284050108699,2,'yelp:vHf3cDffiMl-q1Z08Uc9xg','ranking',NULL,0,0,2,'{"place":{"id":"yelp:vHf3cDffiMl-q1Z08Uc9xg","name":"Basil After Dark","categories":["Thai","Restaurants"],"supports":{"gluten-free":"yes","step-free":"yes","vegetarian":"yes"},"lat":44.195206,"lon":-89.895615,"address":"213 Teaspoon Row, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.0,"review_count":36},"least":-0.6652657091617579,"average":0.45332276821136475,"km":1.527312159538269,"open":true,"closes":"2026-01-08T22:30:00","hours":"12:00-22:30","order":[{"name":"pad thai","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"pad see ew","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"drunken noodles","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""}],"reasons":["praised for its atmosphere"],"doubtful":false,"shows_figures":true,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
CREATE TABLE changed_places (
    change INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    UNIQUE (server, place)
);
INSERT INTO "changed_places" VALUES(4,1456074443980800015,'yelp:Fch8qeTjobou3lEEm0thqP');
CREATE TABLE channel_defaults (
    server INTEGER NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, channel)
);
INSERT INTO "channel_defaults" VALUES(1456074443980800015,1456074443980800018,'{"near":"the office","origin":[44.182326,-89.902278],"within_km":20.0}');
CREATE TABLE corrections (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    changes TEXT NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "corrections" VALUES(1456074443980800015,'own:f24cb97772','{"kind":"restaurant","name":"Chi''s Kitchen","categories":["Restaurants","Thai"],"hours":"Mo-Su 11:00-22:00","unlisted":true,"kind_on":"2026-01-07","name_on":"2026-01-07","categories_on":"2026-01-07","hours_on":"2026-01-07"}');
CREATE TABLE "dinners" (
    serial INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    host INTEGER,
    stage TEXT NOT NULL,
    request TEXT NOT NULL,
    guests INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    meal_at REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    deadline REAL NOT NULL,
    due_at REAL,
    winner_number INTEGER,
    went_to TEXT,
    went_to_name TEXT,
    weekly INTEGER,
    message INTEGER,
    announcement INTEGER,
    event INTEGER,
    card TEXT NOT NULL,
    remark TEXT NOT NULL,
    party_changed INTEGER NOT NULL,
    votes_fell INTEGER NOT NULL
, alternatives TEXT NOT NULL DEFAULT '[]', left_out TEXT NOT NULL DEFAULT '[]', revision INTEGER NOT NULL DEFAULT 0, booked_for INTEGER NOT NULL DEFAULT 0, tally TEXT NOT NULL DEFAULT '[]', remind_at REAL);
INSERT INTO "dinners" VALUES(1,5791305216698276,1456074443980800015,1456074443980800018,1456074443980800024,'announced','{"at":"2026-01-07T19:00:00","origin":[44.182326,-89.902278],"within_km":20.0,"near":"the office","typed":[{"text":"@x"}]}',0,0,1767834000.0,-21600,1767830400.0,1767841200.0,0,'yelp:VTeahwtBoVJVgv2slIf2K8','Crooked Magpie Bistro',NULL,1456074443980800066,1456074443980800071,1456074443980800073,'{"source":"demo","miles":true,"newcomers":1}','',0,0,'[]','[]',0,0,'[]',1767830400.0);
INSERT INTO "dinners" VALUES(2,8966284050108699,1456074443980800015,1456074443980800018,1456074443980800024,'voting','{"at":"2026-01-08T19:00:00","origin":[44.182326,-89.902278],"within_km":20.0,"near":"the office","typed":[{"when":"tomorrow 7pm","text":"@x @x"}]}',0,0,1767920400.0,-21600,1767888000.0,1767888000.0,NULL,NULL,NULL,NULL,1456074443980800076,NULL,NULL,'{"source":"demo","miles":true,"newcomers":2}','',0,0,'[]','[]',0,0,'[]',1767886200.0);
CREATE TABLE hyperplanes (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    fitted_to TEXT NOT NULL,
    weights BLOB NOT NULL,
    PRIMARY KEY (server, member),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "hyperplanes" VALUES(1456074443980800015,1456074443980800024,'21085b51dd4bb2c318a499ef33c765e1',X'979138C099BF883F00000000F02035405F81703F0E59B63A0E5936BA0E59B63A208142B96821733A6821F3B96821F3390E59B63A2081C2385BDCF23C757FD5BB633367BC5AC02A3B13C5883C3994EB3A8CFBBC3B44625F3BAAE4F6BC594E163CD603083BA61BAF3BA6D317BC1827F23A6FFE7ABC87D39B3A8E42263C2579453C95DCFB3B18A6A5BC18A6A53C581811BC63B341BDB48302BC581811BC65B341BD6B345DBD541811BCFE209F3C60ACD1BBCF5CF8BB7DE63C3DC70EC0BBB5D015BDAF85993C58ACD1BBD7DF3DBDC95CF8BB4DE1C9BC2F92A13BB3D015BDACCA1A3E588B14BD588B14BD7FA7293DD9340E3DE4F9473EBBB2E13D2530AEBEABF49C3F87CA15409FFF42BF9D4D2E400C67A93F6C9F68BF3B301BBFEB78CE3E76CCEE3CD9C193BFC5EBF73D7EE747BEB058213EC66847BFF2C6923E');
INSERT INTO "hyperplanes" VALUES(1456074443980800015,1456074443980800025,'7bd4452c5b5dded36d85a0352e7b64ce',X'FC4749C0ED24893F0000000028A735407AAA623F2DE0B63A2DE036BA2DE0B63A401143B991D5733A91D5F3B991D5F3392DE0B63A4011C3384DAC453C3979B3BC5DAF803B42D8593BDFAF0DBC7D4B0DBD47D6C13A28831EBB75F1CB3CA3908A3B6FD9243BC4A2333B1046C8BB4140603A0779963BABC2933C166A063C9B30F33B976018BBCD91B8BCCE91B83C186E9ABC07378BBB2572FD3D116E9ABCFF368BBB5C8492BC116E9ABCD65869BC1C1A303C994B89BC27A42D3C4A17023A336B03BCC3C31CBD061A303C86A81F3EA14B89BC633585BDFD4DB8BC356B03BCC4E31DBD59712BBD58712BBD0C737ABC5FBE343BECD6BF3DF53C84BD448002BD48ADD13FFE4819C02B572ABFB2D7A5BF2F4FAC3E28FB803ED89817405ABBA03EDF08BEBF1CA8A93E083AB53E8EA5C33FC342FFBEB356ED3E75C4AE3D');
INSERT INTO "hyperplanes" VALUES(1456074443980800015,1456074443980800026,'6132a19ac05679174a3e0cb0df53466f',X'B3B92EC09D608B3F00000000619C38406949643F7FDAB93A7FDA39BA7FDAB93A643E46B9FECD773AFECDF7B9FECDF7397FDAB93A643EC638EBC9BEBC42D9413C344B2FBCAEFD973BAA78B4B9F153383BC462673C42A6003C1AC1833C8D5F4C3CEED48BBCAB02A03CF144133B77599ABB9967A3BA7D66E43BF04BB7BBB109643C9C68713C8D640C3C8E640CBC05D97E3C171F433C54C58FBC08D97E3C171F433C34EB483C08D97E3CDAE523BCD2DB1F3D5D4083BCA078923CA95000BD0958D93D4C7C963DD2DB1F3DE113A1BD5C4083BC39FC25BDF34455BC0958D93D1FF90BBDD6F289BCD6F289BCD38994BCCC4699BCAE74A13D078160BC3D273EBD55FD6E3F2828013F742C1140B7A27B3FF754A2BF0A3E2DC07A8B4DBF4EAF91BF2E05B03F4E4801BFC2B9713FD01B6B3F4FC29A3F3240BDBD2322373E');
CREATE TABLE menus (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    summary TEXT NOT NULL,
    items BLOB NOT NULL,
    UNIQUE (server, place)
);
INSERT INTO "menus" VALUES(1,1456074443980800015,'yelp:VTeahwtBoVJVgv2slIf2K8','{"source":{"provider":"member","read":"2026-01-07","url":""},"currency":"","mains":[[16384,14]],"understood":{"16384":1},"words":" chana masala \n","foods":[16384],"courses":["main"],"marked":{}}',X'789C558EC10A833010447FA5CC39824AB0C56B3F433C6CE3424393281B2314F1DFBBD243E96D776677DEECC87311C7E8772C326F7E62418FC8F1A18381304DBAB775DB557553D557D58A04957018705AC573463F0C3B12458DC1FD49892E913205D2E3CC6EF5733A1F0C26CE4EFCF21316F127BBB106AE887072EFAFE1B455562795100C22C9EBA48CCA74FFF9917C82693A6B6FA6B3E3787C00151D4173');
CREATE TABLE opt_outs (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, server)
);
INSERT INTO "opt_outs" VALUES(1456074443980800015,1456074443980800027,1767801600.0);
INSERT INTO "opt_outs" VALUES(0,1456074443980800028,1767801600.0);
CREATE TABLE outbox (
    id INTEGER NOT NULL UNIQUE,
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    claimed_at REAL,
    due_at REAL
);
INSERT INTO "outbox" VALUES(5727893440217313,5791305216698276,'invitation',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(7394834269710914,5791305216698276,'redraw',NULL,NULL,NULL);
INSERT INTO "outbox" VALUES(3109167702636401,5791305216698276,'decision',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(2593567280629950,5791305216698276,'event',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(2370813925261258,8966284050108699,'invitation',NULL,1767801600.0,NULL);
CREATE TABLE participants (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (dinner, member)
);
INSERT INTO "participants" VALUES(5791305216698276,1456074443980800024,'{"member":1456074443980800024,"name":"Ana","happiness":{"yelp:VTeahwtBoVJVgv2slIf2K8":1.8946768045425415,"yelp:vHf3cDffiMl-q1Z08Uc9xg":1.3972374200820923,"yelp:lcA-rKmdDCnaPaHojIIvZX":0.7270536422729492},"owed":-0.39559096097946167}');
INSERT INTO "participants" VALUES(5791305216698276,1456074443980800025,'{"member":1456074443980800025,"name":"Ben","happiness":{"yelp:VTeahwtBoVJVgv2slIf2K8":1.1034948825836182,"yelp:vHf3cDffiMl-q1Z08Uc9xg":-0.665265679359436,"yelp:lcA-rKmdDCnaPaHojIIvZX":1.2752745151519775},"owed":0.39559096097946167}');
INSERT INTO "participants" VALUES(8966284050108699,1456074443980800024,'{"member":1456074443980800024,"name":"Ana","happiness":{"yelp:33dch5cZ_EWPt4mE1py1TX":0.7166227400302881,"yelp:AdGwaPV_q0JMa-78AvlbRH":0.2633626759052271,"yelp:vHf3cDffiMl-q1Z08Uc9xg":1.3972375690937038}}');
INSERT INTO "participants" VALUES(8966284050108699,1456074443980800025,'{"member":1456074443980800025,"name":"Ben","happiness":{"yelp:33dch5cZ_EWPt4mE1py1TX":1.8554937541484837,"yelp:AdGwaPV_q0JMa-78AvlbRH":1.5938640534877782,"yelp:vHf3cDffiMl-q1Z08Uc9xg":-0.6652657091617579}}');
INSERT INTO "participants" VALUES(8966284050108699,1456074443980800026,'{"member":1456074443980800026,"name":"Chi","happiness":{"yelp:33dch5cZ_EWPt4mE1py1TX":0.7566763758659363,"yelp:AdGwaPV_q0JMa-78AvlbRH":0.553136944770813,"yelp:vHf3cDffiMl-q1Z08Uc9xg":0.6279964447021484}}');
CREATE TABLE profiles (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL, version INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (server, member)
);
INSERT INTO "profiles" VALUES(1456074443980800015,1456074443980800024,'{"yelp_id":"AnaOfLittleForking0001","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":-0.066,"Barbeque":-0.032,"Breakfast & Brunch":-0.012,"Burgers":-0.066,"Chinese":-0.02,"Coffee & Tea":-0.012,"French":0.038,"Greek":-0.015,"Halal":-0.025,"Indian":0.043,"Italian":0.012,"Japanese":-0.04,"Korean":0.024,"Mediterranean":-0.015,"Mexican":-0.026,"Middle Eastern":-0.025,"Pizza":-0.038,"Seafood":0.016,"Sushi Bars":-0.04,"Thai":0.141,"Vegan":-0.039,"Vegetarian":-0.039,"Vietnamese":0.038}}',5090692716394741084);
INSERT INTO "profiles" VALUES(1456074443980800015,1456074443980800025,'{"yelp_id":"BenOfLittleForking0002","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.033,"Barbeque":0.101,"Breakfast & Brunch":-0.012,"Burgers":0.033,"Coffee & Tea":-0.012,"Halal":-0.02,"Indian":-0.038,"Korean":-0.037,"Mexican":0.158,"Middle Eastern":-0.02,"Pizza":-0.051,"Seafood":-0.02,"Thai":-0.04,"Vegan":-0.037,"Vegetarian":-0.037,"Vietnamese":-0.035},"preferences":{"likes":["Thai"],"avoids":2,"needs":["vegetarian"]},"questions":[{"first":"yelp:ekrlNoBhGx4ifVOUPgz-KP","second":"yelp:E-8GvhLGu34W4UvG8q86I1","winner":null}],"shares_needs":false}',-2649375785553597372);
INSERT INTO "profiles" VALUES(1456074443980800015,1456074443980800026,'{"yelp_id":"-ChiOfLittleForking003","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.008,"Barbeque":-0.036,"Breakfast & Brunch":0.018,"Burgers":0.008,"Chinese":0.041,"Coffee & Tea":0.018,"French":0.015,"Greek":0.029,"Halal":-0.037,"Indian":-0.039,"Italian":-0.025,"Japanese":0.114,"Korean":0.071,"Mediterranean":0.029,"Mexican":-0.051,"Middle Eastern":-0.037,"Pizza":-0.037,"Seafood":-0.005,"Sushi Bars":0.114,"Thai":-0.027,"Vegan":-0.017,"Vegetarian":-0.017,"Vietnamese":-0.022},"vetoes":["own:f24cb97772"]}',-9038497005480310257);
INSERT INTO "profiles" VALUES(1456074443980800015,1456074443980800027,'{}',0);
CREATE TABLE published_stars (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    stars REAL NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "published_stars" VALUES(1456074443980800015,'yelp:Fch8qeTjobou3lEEm0thqP',4.5);
CREATE TABLE ratings (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    stars REAL NOT NULL CHECK (stars BETWEEN 1 AND 5),
    day INTEGER NOT NULL,
    note TEXT NOT NULL, note_stars REAL, counted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (server, member, place),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "ratings" VALUES(1456074443980800015,1456074443980800024,'yelp:Fch8qeTjobou3lEEm0thqP',5.0,20460,'Lovely naan, and crème brûlée',NULL,1);
INSERT INTO "ratings" VALUES(1456074443980800015,1456074443980800025,'yelp:Fch8qeTjobou3lEEm0thqP',4.0,20460,'',NULL,1);
INSERT INTO "ratings" VALUES(1456074443980800015,1456074443980800026,'yelp:Fch8qeTjobou3lEEm0thqP',4.0,20460,'',NULL,1);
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
INSERT INTO "saves" VALUES(1456074443980800015,1456074443980800026,'Chi','yelp:Fch8qeTjobou3lEEm0thqP','want to try',20460,'The naan');
CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    details TEXT NOT NULL DEFAULT '{}',
    left_at REAL
, version INTEGER NOT NULL DEFAULT 0, generation INTEGER NOT NULL DEFAULT 0);
INSERT INTO "servers" VALUES(1456074443980800015,'{"area":"demo","centre":[44.182326,-89.902278],"miles":true}',NULL,5553548674830796142,-6782918358038464818);
CREATE TABLE shared_areas (
    area TEXT NOT NULL,
    server INTEGER NOT NULL,
    PRIMARY KEY (area, server)
);
INSERT INTO "shared_areas" VALUES('demo',1456074443980800015);
CREATE TABLE spots (
    server INTEGER NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    PRIMARY KEY (server, key)
);
INSERT INTO "spots" VALUES(1456074443980800015,'office','the office',44.182326,-89.902278);
CREATE TABLE training_runs (
    area TEXT PRIMARY KEY,
    details TEXT NOT NULL
);
INSERT INTO "training_runs" VALUES('demo','{"finished":"2026-01-07T16:00:00Z","succeeded":true,"outcome":"The model of demo is up to date."}');
CREATE TABLE votes (
    dinner INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    shown TEXT NOT NULL,
    PRIMARY KEY (dinner, member),
    FOREIGN KEY (dinner, member) REFERENCES participants ON DELETE CASCADE
);
INSERT INTO "votes" VALUES(8966284050108699,1456074443980800024,'yelp:AdGwaPV_q0JMa-78AvlbRH','["yelp:33dch5cZ_EWPt4mE1py1TX","yelp:AdGwaPV_q0JMa-78AvlbRH","yelp:vHf3cDffiMl-q1Z08Uc9xg"]');
CREATE TABLE weeklies (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    due_at REAL NOT NULL,
    details TEXT NOT NULL
);
INSERT INTO "weeklies" VALUES(713051923321876,1456074443980800015,1767801600.0,'{"id":713051923321876,"server":1456074443980800015,"channel":1456074443980800018,"host":1456074443980800024,"party":{"seats":[{"member":1456074443980800024,"name":"Ana"},{"member":1456074443980800025,"name":"Ben"}]},"wishes":{"at":"2026-01-11T19:00:00","origin":[44.182326,-89.902278],"within_km":20.0,"near":"the office","typed":[{"when":"sun 7","text":"@x"}]},"due_at":"2026-01-07T16:00:00Z","weekdays":[6],"every_weeks":1,"skipped":[],"votes_that_morning":true}');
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
CREATE INDEX answers_by_dinner ON answers (dinner);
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
CREATE TRIGGER answer_added AFTER INSERT ON answers BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER answer_changed AFTER UPDATE ON answers BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER answer_removed AFTER DELETE ON answers BEGIN
    UPDATE servers SET version = random() WHERE id = old.server;
END;
CREATE TRIGGER answered_outing_changed AFTER UPDATE OF went_to, meal_at ON dinners
WHEN (old.went_to, old.meal_at) IS NOT (new.went_to, new.meal_at) AND EXISTS (SELECT 1 FROM answers WHERE dinner = new.id)
BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE INDEX changed_places_by_server ON changed_places (server);
CREATE VIEW opinion_changed (server, member, place) AS SELECT NULL, NULL, NULL WHERE 0;
CREATE TRIGGER record_opinion_changed INSTEAD OF INSERT ON opinion_changed BEGIN
    UPDATE profiles SET version = random() WHERE server = new.server AND member = new.member;
    DELETE FROM changed_places WHERE server = new.server AND place = new.place;
    INSERT INTO changed_places (server, place) SELECT id, new.place FROM servers WHERE id = new.server;
END;
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    INSERT INTO opinion_changed VALUES (new.server, new.member, new.place);
END;
CREATE TRIGGER rating_changed AFTER UPDATE OF place, stars, day, note, note_stars ON ratings BEGIN
    INSERT INTO opinion_changed VALUES (old.server, old.member, old.place), (new.server, new.member, new.place);
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    INSERT INTO opinion_changed VALUES (old.server, old.member, old.place);
END;
CREATE TRIGGER save_added AFTER INSERT ON saves BEGIN
    INSERT INTO opinion_changed VALUES (new.server, new.member, new.place);
END;
CREATE TRIGGER save_changed AFTER UPDATE ON saves BEGIN
    INSERT INTO opinion_changed VALUES (old.server, old.member, old.place), (new.server, new.member, new.place);
END;
CREATE TRIGGER save_removed AFTER DELETE ON saves BEGIN
    INSERT INTO opinion_changed VALUES (old.server, old.member, old.place);
END;
CREATE TRIGGER profile_removed AFTER DELETE ON profiles BEGIN
    UPDATE servers SET generation = random() WHERE id = old.server;
END;
CREATE INDEX saves_by_place ON saves (server, place, member, kind, member_name);
CREATE INDEX votes_by_member ON votes (member);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('changed_places',4);
INSERT INTO "sqlite_sequence" VALUES('admin_jobs',1);
INSERT INTO "sqlite_sequence" VALUES('menus',1);
COMMIT;
PRAGMA user_version = 15;
