BEGIN TRANSACTION;
CREATE TABLE absences (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (server, member)
);
INSERT INTO "absences" VALUES(1456074443980800012,1456074443980800023,1767801600.0);
CREATE TABLE admin_jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    due_at REAL,
    details TEXT NOT NULL,
    UNIQUE (server, kind)
);
INSERT INTO "admin_jobs" VALUES(1,1456074443980800012,'retrain',NULL,NULL,'{"server":1456074443980800012,"kind":"retrain","channel":1456074443980800015,"area":"demo","town":"","centre":"","timezone":"","tries":1,"succeeded":true,"outcome":"The model of demo is up to date.","id":1}');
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
INSERT INTO "candidates" VALUES(1291312344824001,0,'yelp:VTeahwtBoVJVgv2slIf2K8','ranking',NULL,0,0,0,'{"place":{"id":"yelp:VTeahwtBoVJVgv2slIf2K8","name":"Crooked Magpie Bistro","categories":["French","Restaurants"],"supports":{"vegetarian":"yes"},"lat":44.185135,"lon":-89.89174,"address":"347 Colander Street, Little Forking","price":2,"stars":4.5,"review_count":76},"least":0.777324914932251,"average":1.2015166878700256,"km":0.8962733745574951,"open":null,"closes":null,"hours":"","order":[{"name":"steak frites","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""},{"name":"duck confit","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""},{"name":"coq au vin","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""}],"reasons":["highly rated","praised for its service"],"doubtful":false,"shows_figures":false,"suits_everyone":false,"unfed":[],"beyond_request":false}');
INSERT INTO "candidates" VALUES(1291312344824001,1,'yelp:vHf3cDffiMl-q1Z08Uc9xg','ranking',NULL,0,0,1,'{"place":{"id":"yelp:vHf3cDffiMl-q1Z08Uc9xg","name":"Basil After Dark","categories":["Thai","Restaurants"],"supports":{"gluten-free":"yes","step-free":"yes","vegetarian":"yes"},"lat":44.195206,"lon":-89.895615,"address":"213 Teaspoon Row, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.0,"review_count":36},"least":-0.7764840126037598,"average":0.25341832637786865,"km":1.527312159538269,"open":true,"closes":"2026-01-07T22:30:00","hours":"12:00-22:30","order":[{"name":"pad thai","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""},{"name":"pad see ew","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""},{"name":"drunken noodles","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""}],"reasons":["praised for its atmosphere"],"doubtful":false,"shows_figures":false,"suits_everyone":false,"unfed":[],"beyond_request":false}');
INSERT INTO "candidates" VALUES(1291312344824001,2,'yelp:lqtczuO1mU-cjMqLiGNwGv','ranking',NULL,0,0,2,'{"place":{"id":"yelp:lqtczuO1mU-cjMqLiGNwGv","name":"The Radical Radish","categories":["Vegan","Vegetarian","Restaurants"],"supports":{"gluten-free":"yes","step-free":"yes","vegan":"yes","vegetarian":"yes"},"lat":44.189684,"lon":-89.896111,"address":"360 Market Square, Little Forking","hours":"Mo-Su 11:30-23:00","price":3,"stars":4.0,"review_count":47},"least":0.5167732834815979,"average":0.5817005932331085,"km":0.9545223116874695,"open":true,"closes":"2026-01-07T23:00:00","hours":"11:30-23:00","order":[{"name":"buddha bowl","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":""},{"name":"black bean burger","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":""},{"name":"kale salad","basis":"reviews","vegetarian":true,"course":"starter","ask":false,"remark":""}],"reasons":["praised for its value"],"doubtful":false,"shows_figures":false,"suits_everyone":false,"unfed":[],"beyond_request":false}');
INSERT INTO "candidates" VALUES(8822036497981265,0,'yelp:33dch5cZ_EWPt4mE1py1TX','ranking',NULL,0,0,0,'{"place":{"id":"yelp:33dch5cZ_EWPt4mE1py1TX","name":"Rainy Bicycle Cantina","categories":["Mexican","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.236,"lon":-89.915822,"address":"259 Whisk Avenue, Little Forking","hours":"Mo-Su 11:30-23:00","price":1,"stars":4.0,"review_count":68},"least":0.41386634707450864,"average":0.8489542206128439,"km":6.065070152282715,"open":true,"closes":"2026-01-08T23:00:00","hours":"11:30-23:00","order":[{"name":"carne asada","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""},{"name":"chile relleno","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":"vegetarian"},{"name":"guacamole","basis":"reviews","vegetarian":true,"course":"starter","ask":false,"remark":"vegetarian"}],"reasons":["highly rated","praised for its service"],"doubtful":false,"shows_figures":true,"suits_everyone":false,"unfed":[],"beyond_request":false}');
INSERT INTO "candidates" VALUES(8822036497981265,1,'yelp:vHf3cDffiMl-q1Z08Uc9xg','ranking',NULL,0,0,1,'{"place":{"id":"yelp:vHf3cDffiMl-q1Z08Uc9xg","name":"Basil After Dark","categories":["Thai","Restaurants"],"supports":{"gluten-free":"yes","step-free":"yes","vegetarian":"yes"},"lat":44.195206,"lon":-89.895615,"address":"213 Teaspoon Row, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.0,"review_count":36},"least":-0.776484078168869,"average":0.3431920607884725,"km":1.527312159538269,"open":true,"closes":"2026-01-08T22:30:00","hours":"12:00-22:30","order":[{"name":"pad thai","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""},{"name":"pad see ew","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""},{"name":"drunken noodles","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""}],"reasons":["praised for its atmosphere"],"doubtful":false,"shows_figures":true,"suits_everyone":false,"unfed":[],"beyond_request":false}');
INSERT INTO "candidates" VALUES(8822036497981265,2,'yelp:Cu_o4UqJPm9ESrjhG--tZm','ranking',NULL,0,0,2,'{"place":{"id":"yelp:Cu_o4UqJPm9ESrjhG--tZm","name":"Polite Lighthouse Bistro","categories":["French","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.197095,"lon":-89.892875,"address":"135 Pantry Hill, Little Forking","hours":"Mo-Th 11:00-22:00; Fr 11:00-24:00; Sa 00:00-01:00,11:00-24:00; Su 00:00-01:00,11:00-22:00","price":3,"stars":3.5,"review_count":82},"least":0.31618183851242065,"average":0.572057048479716,"km":1.8049200773239136,"open":true,"closes":"2026-01-08T22:00:00","hours":"11:00-22:00","order":[{"name":"duck confit","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""},{"name":"coq au vin","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":""},{"name":"chocolate mousse","basis":"reviews","vegetarian":true,"course":"dessert","ask":false,"remark":""}],"reasons":["among the best fits for this table"],"doubtful":false,"shows_figures":true,"suits_everyone":false,"unfed":[],"beyond_request":false}');
CREATE TABLE corrections (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    changes TEXT NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "corrections" VALUES(1456074443980800012,'own:0e7840299e','{"kind":"restaurant","name":"Chi''s Kitchen","categories":["Restaurants","Thai"],"hours":"Mo-Su 11:00-22:00"}');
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
);
INSERT INTO "dinners" VALUES(1,1291312344824001,1456074443980800012,1456074443980800015,1456074443980800020,'announced','{"at":"2026-01-07T19:00:00","origin":[44.182326,-89.902278]}',0,0,1767834000.0,-21600,1767830400.0,1767841200.0,0,'yelp:VTeahwtBoVJVgv2slIf2K8','Crooked Magpie Bistro',NULL,1456074443980800054,NULL,1456074443980800059,'{"source":"demo","miles":true,"newcomers":1}','',0,0);
INSERT INTO "dinners" VALUES(2,8822036497981265,1456074443980800012,1456074443980800015,1456074443980800020,'voting','{"at":"2026-01-08T19:00:00","origin":[44.182326,-89.902278]}',0,0,1767920400.0,-21600,1767888000.0,1767888000.0,NULL,NULL,NULL,NULL,1456074443980800062,NULL,NULL,'{"source":"demo","miles":true,"newcomers":2}','',0,0);
CREATE TABLE hyperplanes (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    fitted_to TEXT NOT NULL,
    weights BLOB NOT NULL,
    PRIMARY KEY (server, member),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800020,'0b13682b80473a8dab928b7dec0be3ac',X'F10B39C076A6883F00000000630E35408BFF703F51E5173B6146363B51E5973B346DC238F349F33C7D28CEBBA8E56BBCFF65223BD848863C4E71E73A1A18BF3B25275E3BD5C3F6BC2CD81A3C564E093BEBA2AB3B11AD15BC2640EC3A89EB7BBC738CA23A75EA253CD510483C453B003CF35DA5BCF15DA53C2EB517BC960B3FBD8B0109BC30B517BC960B3FBD57CF5EBD2FB517BCC41FA33C2BFDD8BBE6B4FCBB54D93D3D44D9BABB197214BD4A97943C23FDD8BBB3233DBDD4B4FCBB5D4BCEBCE5DEB93B1C7214BD5EA41A3ED19C12BDD39C12BD16F0273D4AFE0E3DC5B6483EBF3DDF3D890AAEBE7C4A9D3FB8751640CB713CBF6F8F2D40AF5CA93F669B60BFCC9B18BFDD20CA3E6F31F43CD46594BF86BF013E12385DBEDBBB1C3EEB974ABF19BE933E');
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800021,'cd1fc41f08f2649a1abaa9af91b8e747',X'0ACA46C030BE8A3F0000000034D4374080A5423FCF381A3BF910393BCF389A3B6F67C5385B9FF13B52B8A3BC05740D3CD229973AD02C3EBB069B1CBDCB774FBB070CB4BB8FF3E03C64B02DBB1C90C23BE9937DBB19068DBB5680123B0670E73B1295503C9ED80A3CE235973BB8C489BB94C793BCA2C7933C827A9DBCA846D7BAD858033E827A9DBCA846D7BA868A39BC827A9DBC1B3F07BCDF27463C39CA5ABC39C7E4BC31B8523B357A35BCF64E1EBDE727463CAFA32B3E38CA5ABC17BD8CBD4C63A2BC337A35BC841417BDEC9B22BDEC9B22BDC2766FBCAD13063D258D323DC1FC3BBDB046F9BC0301CD3FE2C839C04303413DAEF3A5BF67E5AF3E4D62253FF7853540289EB63E8AA58DBF3E463E3F2277773EDC31DD3F4F031DBF18A55C3E5687EC3D');
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800022,'4125758815f234af683cf1cf2ad6959e',X'8A3B2AC07FC18C3F00000000F77E3A408479423F9B751C3B54C03B3B9B759C3B9D44C8383A2AF5BC8D28833C08C5DABBEBFF283BB3D5CF3B805F993A506B253C778AA03B9C9E963C5A17C43BDA016DBCF5DE5B3C1DCD9B3BB60E73BB528F903AC31BEA39C375CFBB06E2333CF3D5603C6A79773C7A7977BC2DD9933C0FD3843C4590ABBC2DD9933C0FD3843C2E4CAB3C2ED9933C45BEEBBA159C283D977B46BCDA7CBBBCAD64EDBC1472DF3D66FBA23D189C283D633AA4BD957B46BC25B437BD8FF52DBC1572DF3D110A06BDE89B4EBCE89B4EBC67CC8DBCC877523C637BC23CA129003C8CE735BDFE285B3F7F31473EC1C24F409AF78A3F1D08AEBFA5941CC07B5BEFBE577296BF7A93F93F775725BE5BCD5A3F6823893F6E9A993F0297C9BEF2D5733E');
CREATE TABLE opt_outs (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, server)
);
INSERT INTO "opt_outs" VALUES(1456074443980800012,1456074443980800023,1767801600.0);
INSERT INTO "opt_outs" VALUES(0,1456074443980800024,1767801600.0);
CREATE TABLE outbox (
    id INTEGER NOT NULL UNIQUE,
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    claimed_at REAL,
    due_at REAL
);
INSERT INTO "outbox" VALUES(5805023556633257,1291312344824001,'invitation',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(2521055901160481,1291312344824001,'redraw',NULL,NULL,NULL);
INSERT INTO "outbox" VALUES(6044343499283526,1291312344824001,'decision',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(1521625851231147,1291312344824001,'event',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(2223642404759572,8822036497981265,'invitation',NULL,1767801600.0,NULL);
CREATE TABLE participants (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (dinner, member)
);
INSERT INTO "participants" VALUES(1291312344824001,1456074443980800020,'{"member":1456074443980800020,"name":"Ana","happiness":{"yelp:VTeahwtBoVJVgv2slIf2K8":1.6257084608078003,"yelp:vHf3cDffiMl-q1Z08Uc9xg":1.283320665359497,"yelp:lqtczuO1mU-cjMqLiGNwGv":0.5167732834815979},"owed":-0.42419177293777466}');
INSERT INTO "participants" VALUES(1291312344824001,1456074443980800021,'{"member":1456074443980800021,"name":"Ben","happiness":{"yelp:VTeahwtBoVJVgv2slIf2K8":0.777324914932251,"yelp:vHf3cDffiMl-q1Z08Uc9xg":-0.7764840126037598,"yelp:lqtczuO1mU-cjMqLiGNwGv":0.6466279029846191},"owed":0.42419177293777466}');
INSERT INTO "participants" VALUES(8822036497981265,1456074443980800020,'{"member":1456074443980800020,"name":"Ana","happiness":{"yelp:33dch5cZ_EWPt4mE1py1TX":0.41386634707450864,"yelp:vHf3cDffiMl-q1Z08Uc9xg":1.2833207309246064,"yelp:Cu_o4UqJPm9ESrjhG--tZm":0.4251783549785614}}');
INSERT INTO "participants" VALUES(8822036497981265,1456074443980800021,'{"member":1456074443980800021,"name":"Ben","happiness":{"yelp:33dch5cZ_EWPt4mE1py1TX":1.6347058951854705,"yelp:vHf3cDffiMl-q1Z08Uc9xg":-0.776484078168869,"yelp:Cu_o4UqJPm9ESrjhG--tZm":0.9748109519481659}}');
INSERT INTO "participants" VALUES(8822036497981265,1456074443980800022,'{"member":1456074443980800022,"name":"Chi","happiness":{"yelp:33dch5cZ_EWPt4mE1py1TX":0.49829041957855225,"yelp:vHf3cDffiMl-q1Z08Uc9xg":0.5227395296096802,"yelp:Cu_o4UqJPm9ESrjhG--tZm":0.31618183851242065}}');
CREATE TABLE profiles (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, member)
);
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800020,'{"yelp_id":"AnaOfLittleForking0001","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":-0.066,"Barbeque":-0.032,"Breakfast & Brunch":-0.012,"Burgers":-0.066,"Chinese":-0.02,"Coffee & Tea":-0.012,"French":0.038,"Greek":-0.015,"Halal":-0.025,"Indian":0.043,"Italian":0.012,"Japanese":-0.04,"Korean":0.024,"Mediterranean":-0.015,"Mexican":-0.026,"Middle Eastern":-0.025,"Pizza":-0.038,"Seafood":0.016,"Sushi Bars":-0.04,"Thai":0.141,"Vegan":-0.039,"Vegetarian":-0.039,"Vietnamese":0.038}}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800021,'{"yelp_id":"BenOfLittleForking0002","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.033,"Barbeque":0.101,"Breakfast & Brunch":-0.012,"Burgers":0.033,"Coffee & Tea":-0.012,"Halal":-0.02,"Indian":-0.038,"Korean":-0.037,"Mexican":0.158,"Middle Eastern":-0.02,"Pizza":-0.051,"Seafood":-0.02,"Thai":-0.04,"Vegan":-0.037,"Vegetarian":-0.037,"Vietnamese":-0.035},"preferences":{"likes":["Thai"],"avoids":2,"needs":["vegetarian"]},"questions":[{"first":"yelp:u_Fm6sjV1d4ZN8u9IajFAv","second":"yelp:vHf3cDffiMl-q1Z08Uc9xg","winner":null}],"shares_needs":false}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800022,'{"yelp_id":"-ChiOfLittleForking003","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.008,"Barbeque":-0.036,"Breakfast & Brunch":0.018,"Burgers":0.008,"Chinese":0.041,"Coffee & Tea":0.018,"French":0.015,"Greek":0.029,"Halal":-0.037,"Indian":-0.039,"Italian":-0.025,"Japanese":0.114,"Korean":0.071,"Mediterranean":0.029,"Mexican":-0.051,"Middle Eastern":-0.037,"Pizza":-0.037,"Seafood":-0.005,"Sushi Bars":0.114,"Thai":-0.027,"Vegan":-0.017,"Vegetarian":-0.017,"Vietnamese":-0.022},"vetoes":["own:0e7840299e"]}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800023,'{}');
CREATE TABLE ratings (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    stars REAL NOT NULL CHECK (stars BETWEEN 1 AND 5),
    day INTEGER NOT NULL,
    note TEXT NOT NULL, note_stars REAL,
    PRIMARY KEY (server, member, place),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "ratings" VALUES(1456074443980800012,1456074443980800020,'yelp:Fch8qeTjobou3lEEm0thqP',5.0,20460,'Lovely naan, and crème brûlée',NULL);
CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    details TEXT NOT NULL DEFAULT '{}',
    left_at REAL
, notes_version INTEGER NOT NULL DEFAULT 0);
INSERT INTO "servers" VALUES(1456074443980800012,'{"area":"demo","centre":[44.182326,-89.902278],"miles":true}',NULL,-7488957289323880306);
CREATE TABLE shared_areas (
    area TEXT NOT NULL,
    server INTEGER NOT NULL,
    PRIMARY KEY (area, server)
);
INSERT INTO "shared_areas" VALUES('demo',1456074443980800012);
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
INSERT INTO "votes" VALUES(8822036497981265,1456074443980800020,'yelp:vHf3cDffiMl-q1Z08Uc9xg','["yelp:33dch5cZ_EWPt4mE1py1TX","yelp:vHf3cDffiMl-q1Z08Uc9xg","yelp:Cu_o4UqJPm9ESrjhG--tZm"]');
CREATE TABLE weeklies (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    due_at REAL NOT NULL,
    details TEXT NOT NULL
);
INSERT INTO "weeklies" VALUES(6453962773203341,1456074443980800012,1767801600.0,'{"id":6453962773203341,"server":1456074443980800012,"channel":1456074443980800015,"host":1456074443980800020,"party":{"seats":[{"member":1456074443980800020,"name":"Ana"},{"member":1456074443980800021,"name":"Ben"}]},"wishes":{"at":"2026-01-11T19:00:00","origin":[44.182326,-89.902278]},"due_at":"2026-01-07T16:00:00Z"}');
CREATE INDEX outbox_by_dinner ON outbox (dinner);
CREATE INDEX outbox_due ON outbox (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX admin_jobs_due ON admin_jobs (due_at) WHERE due_at IS NOT NULL;
CREATE TRIGGER note_added AFTER INSERT ON ratings WHEN new.note != '' BEGIN
    UPDATE servers SET notes_version = random() WHERE id = new.server;
END;
CREATE TRIGGER note_changed AFTER UPDATE ON ratings WHEN old.note != '' OR new.note != '' BEGIN
    UPDATE servers SET notes_version = random() WHERE id = new.server;
END;
CREATE TRIGGER note_removed AFTER DELETE ON ratings WHEN old.note != '' BEGIN
    UPDATE servers SET notes_version = random() WHERE id = old.server;
END;
CREATE INDEX ratings_by_place ON ratings (server, place, stars);
CREATE INDEX candidates_by_member ON candidates (added_by) WHERE added_by IS NOT NULL;
CREATE INDEX participants_by_member ON participants (member);
CREATE INDEX dinners_by_server ON dinners (server);
CREATE INDEX dinners_by_host ON dinners (host);
CREATE INDEX dinners_outings ON dinners (server, meal_at) WHERE went_to IS NOT NULL;
CREATE INDEX dinners_due ON dinners (due_at) WHERE due_at IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('admin_jobs',1);
COMMIT;
PRAGMA user_version = 7;
