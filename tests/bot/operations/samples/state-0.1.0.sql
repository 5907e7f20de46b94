BEGIN TRANSACTION;
CREATE TABLE corrections (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    changes TEXT NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "corrections" VALUES(1456074443980800012,'own:bd869ba436','{"name":"Chi''s Kitchen","categories":["Restaurants","Thai"],"hours":"Mo-Su 11:00-22:00"}');
CREATE TABLE dinners (
    serial INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    host INTEGER,
    meal_at REAL NOT NULL,
    due_at REAL,
    went_to TEXT,
    details TEXT NOT NULL
);
INSERT INTO "dinners" VALUES(1,6413948972667273,1456074443980800012,1456074443980800020,1767834000.0,1767841200.0,'yelp:5Uw4lK9nmL0oCchin04hbU','{"id":6413948972667273,"server":1456074443980800012,"channel":1456074443980800015,"host":null,"party":{},"wishes":{"at":"2026-01-07T19:00:00","origin":[44.182326,-89.902278]},"meal_at":"2026-01-07T19:00:00-06:00","deadline":"2026-01-08T00:00:00Z","stage":"announced","due_at":"2026-01-07T21:00:00-06:00","message":1456074443980800053,"event":1456074443980800058,"miles":true,"source":"demo","picks":[{"place":{"id":"yelp:5Uw4lK9nmL0oCchin04hbU","name":"Blue Shutter Taverna","categories":["Greek","Mediterranean","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.184868,"lon":-89.886366,"address":"179 Teaspoon Row, Little Forking","hours":"Mo-Su 11:30-23:00","price":1,"stars":4.0,"review_count":64},"least":1.1844154596328735,"average":1.2280511856079102,"candour":"shared","km":1.2995094060897827,"open":true,"closes":"2026-01-07T23:00:00","hours":"11:30-23:00","order":[{"name":"gyro","basis":"reviews","vegetarian":false,"course":"main"},{"name":"moussaka","basis":"reviews","vegetarian":false,"course":"main"},{"name":"greek salad","basis":"reviews","vegetarian":true,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:dhir_rkB9M9IIvnQ2pwC9e","name":"Nine Paper Cranes","categories":["Sushi Bars","Japanese","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.195724,"lon":-89.91878,"address":"234 Colander Street, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.5,"review_count":171},"least":1.0498807430267334,"average":1.5350444316864014,"candour":"shared","km":1.987572431564331,"open":true,"closes":"2026-01-07T22:30:00","hours":"12:00-22:30","order":[{"name":"spicy tuna roll","basis":"reviews","vegetarian":false,"course":"main"},{"name":"salmon nigiri","basis":"reviews","vegetarian":false,"course":"main"},{"name":"seaweed salad","basis":"reviews","vegetarian":true,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:ePMdEBLBptRXfLDsg-TPAh","name":"Midnight Walrus Dumpling House","categories":["Chinese","Restaurants"],"supports":{"step-free":"no","vegan":"yes","vegetarian":"yes"},"lat":44.192477,"lon":-89.893116,"address":"236 Whisk Avenue, Little Forking","price":2,"stars":4.5,"review_count":85},"least":0.8253287076950073,"average":1.1205217242240906,"candour":"shared","km":1.3442132472991943,"open":null,"closes":null,"hours":"","order":[{"name":"kung pao chicken","basis":"reviews","vegetarian":false,"course":"main"},{"name":"mapo tofu","basis":"reviews","vegetarian":false,"course":"main"},{"name":"soup dumplings","basis":"reviews","vegetarian":false,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false}],"offered":["yelp:5Uw4lK9nmL0oCchin04hbU","yelp:dhir_rkB9M9IIvnQ2pwC9e","yelp:ePMdEBLBptRXfLDsg-TPAh"],"winner":{"place":{"id":"yelp:5Uw4lK9nmL0oCchin04hbU","name":"Blue Shutter Taverna","categories":["Greek","Mediterranean","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.184868,"lon":-89.886366,"address":"179 Teaspoon Row, Little Forking","hours":"Mo-Su 11:30-23:00","price":1,"stars":4.0,"review_count":64},"least":1.1844154596328735,"average":1.2280511856079102,"candour":"shared","km":1.2995094060897827,"open":true,"closes":"2026-01-07T23:00:00","hours":"11:30-23:00","order":[{"name":"gyro","basis":"reviews","vegetarian":false,"course":"main"},{"name":"moussaka","basis":"reviews","vegetarian":false,"course":"main"},{"name":"greek salad","basis":"reviews","vegetarian":true,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false},"went_to":["yelp:5Uw4lK9nmL0oCchin04hbU","Blue Shutter Taverna"]}');
INSERT INTO "dinners" VALUES(2,4146492683900481,1456074443980800012,1456074443980800020,1767920400.0,1767888000.0,NULL,'{"id":4146492683900481,"server":1456074443980800012,"channel":1456074443980800015,"host":null,"party":{},"wishes":{"at":"2026-01-08T19:00:00","origin":[44.182326,-89.902278]},"meal_at":"2026-01-08T19:00:00-06:00","deadline":"2026-01-08T16:00:00Z","stage":"voting","due_at":"2026-01-08T16:00:00Z","message":1456074443980800061,"miles":true,"source":"demo","picks":[{"place":{"id":"yelp:dhir_rkB9M9IIvnQ2pwC9e","name":"Nine Paper Cranes","categories":["Sushi Bars","Japanese","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.195724,"lon":-89.91878,"address":"234 Colander Street, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.5,"review_count":171},"least":1.0498807549476623,"average":1.7664060195287068,"candour":"full","km":1.987572431564331,"open":true,"closes":"2026-01-08T22:30:00","hours":"12:00-22:30","order":[{"name":"spicy tuna roll","basis":"reviews","vegetarian":false,"course":"main"},{"name":"salmon nigiri","basis":"reviews","vegetarian":false,"course":"main"},{"name":"seaweed salad","basis":"reviews","vegetarian":true,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:VTeahwtBoVJVgv2slIf2K8","name":"Crooked Magpie Bistro","categories":["French","Restaurants"],"supports":{"vegetarian":"yes"},"lat":44.185135,"lon":-89.89174,"address":"347 Colander Street, Little Forking","price":2,"stars":4.5,"review_count":76},"least":0.7753254175186157,"average":1.0594531496365864,"candour":"full","km":0.8962733745574951,"open":null,"closes":null,"hours":"","order":[{"name":"steak frites","basis":"reviews","vegetarian":false,"course":"main"},{"name":"ratatouille","basis":"reviews","vegetarian":true,"course":"main"},{"name":"creme brulee","basis":"reviews","vegetarian":true,"course":"dessert"}],"reasons":["highly rated","praised for its service"],"doubtful":false},{"place":{"id":"yelp:ePMdEBLBptRXfLDsg-TPAh","name":"Midnight Walrus Dumpling House","categories":["Chinese","Restaurants"],"supports":{"step-free":"no","vegan":"yes","vegetarian":"yes"},"lat":44.192477,"lon":-89.893116,"address":"236 Whisk Avenue, Little Forking","price":2,"stars":4.5,"review_count":85},"least":0.8253287196159362,"average":1.1639254887898762,"candour":"full","km":1.3442132472991943,"open":null,"closes":null,"hours":"","order":[{"name":"soup dumplings","basis":"reviews","vegetarian":false,"course":"starter"},{"name":"kung pao chicken","basis":"reviews","vegetarian":false,"course":"main"},{"name":"vegetable fried rice","basis":"typical","vegetarian":true,"course":"main"}],"reasons":["highly rated","praised for its food"],"doubtful":false}],"offered":["yelp:dhir_rkB9M9IIvnQ2pwC9e","yelp:VTeahwtBoVJVgv2slIf2K8","yelp:ePMdEBLBptRXfLDsg-TPAh"]}');
CREATE TABLE hyperplanes (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    fitted_to TEXT NOT NULL,
    weights BLOB NOT NULL,
    PRIMARY KEY (server, member),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800020,'b7ca793794e878c8c8a2355fb69a4949',X'F40B39C078A6883F00000000650E35408DFF703F52E5173B6346363B52E5973B356DC238F149F33C7928CEBBA8E56BBC1066223BDA48863C9A71E73A2118BF3B45275E3BD5C3F6BC24D81A3C5F4E093BEEA2AB3B0BAD15BCF83FEC3A85EB7BBCA08CA23A7BEA253CD010483C483B003CF55DA5BCF45DA53C32B517BCF1B4FCBB960B3FBD8A0109BC38B517BC960B3FBD57CF5EBD38B517BCC51FA33C11FDD8BB58D93D3D55D9BABB1C7214BD4F97943C1DFDD8BBBB233DBDE8B4FCBB594BCEBCDBDEB93B197214BD5EA41A3ED49C12BDD19C12BD1BF0273D46FE0E3DC5B6483EB83DDF3D8C0AAEBE7E4A9D3FB8751640C8713CBF6F8F2D40AC5CA93F629B60BFD09B18BFC820CA3E1931F43CD86594BF7FBF013E15385DBEE3BB1C3EEA974ABF14BE933E');
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800021,'7acf7d8dc2ae0a28e72bdc88686e9438',X'0CCA46C032BE8A3F0000000037D4374081A5423FD2381A3BFC10393BD2389A3B7267C5387D9FF13B5FB8A3BC14740D3C9429973A232D3EBB069B1CBDE1774FBB000CB4BB95F3E03C79B02DBB4290C23B6A947DBB23068DBB7680123B1970E73B2295503C9ED80A3CDE35973BCDC489BB9DC793BCA9C7933C937A9DBC46CA5ABC2347D7BADA58033E8D7A9DBC2347D7BAA08A39BC8D7A9DBC283F07BCD727463C2AC7E4BCBCB7523B557A35BCF24E1EBDD427463CB5A32B3E46CA5ABC18BD8CBD4063A2BC557A35BC851417BDEE9B22BDEB9B22BDCB766FBCA813063D1E8D323DC4FC3BBDA846F9BC0101CD3FE3C839C07602413DB0F3A5BF6EE5AF3E4762253FF8853540259EB63E8FA58DBF41463E3F4677773EDD31DD3F62031DBF2CA55C3E0887EC3D');
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800022,'a6e330c2dbcef2390d246f282d4d8e5c',X'8A3B2AC07EC18C3F00000000F67E3A408279423F9B751C3B54C03B3B9B759C3B9D44C838362AF5BC8E28833C17C5DABBC0FF283BC1D5CF3B705F993A4B6B253C868AA03B9E9E963C5317C43BE1016DBCF1DE5B3C18CD9B3BA30E73BB0B8F903A021CEA39C075CFBB02E2333CF6D5603C6E79773C7C7977BC2AD9933CAA7B46BC11D3843C4590ABBC26D9933C11D3843C2A4CAB3C27D9933C8BBEEBBA1B9C283DDB7CBBBCAD64EDBC1572DF3D64FBA23D1C9C283D603AA4BDA17B46BC26B437BDA6F52DBC1372DF3D130A06BDE69B4EBCE09B4EBC60CC8DBCFF77523C5F7BC23C9D29003CA9E735BD02295B3F5E31473EBBC24F4099F78A3F1C08AEBFA7941CC0685BEFBE597296BF7793F93F6A5725BE54CD5A3F6723893F6F9A993FF796C9BEFAD5733E');
CREATE TABLE opt_outs (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, server)
);
INSERT INTO "opt_outs" VALUES(1456074443980800012,1456074443980800023,1767801600.0);
INSERT INTO "opt_outs" VALUES(0,1456074443980800024,1767801600.0);
CREATE TABLE profiles (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, member)
);
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800020,'{"yelp_id":"AnaOfLittleForking0001","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":-0.066,"Barbeque":-0.032,"Breakfast & Brunch":-0.012,"Burgers":-0.066,"Chinese":-0.02,"Coffee & Tea":-0.012,"French":0.038,"Greek":-0.015,"Indian":0.043,"Italian":0.012,"Japanese":-0.04,"Korean":0.024,"Mediterranean":-0.015,"Mexican":-0.026,"Middle Eastern":-0.025,"Pizza":-0.038,"Seafood":0.016,"Sushi Bars":-0.04,"Thai":0.141,"Vegan":-0.039,"Vegetarian":-0.039,"Vietnamese":0.038}}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800021,'{"yelp_id":"BenOfLittleForking0002","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.033,"Barbeque":0.101,"Breakfast & Brunch":-0.012,"Burgers":0.033,"Coffee & Tea":-0.012,"Indian":-0.038,"Korean":-0.037,"Mexican":0.158,"Middle Eastern":-0.02,"Pizza":-0.051,"Seafood":-0.02,"Thai":-0.04,"Vegan":-0.037,"Vegetarian":-0.037,"Vietnamese":-0.035},"preferences":{"likes":["Thai"],"avoids":2,"needs":["vegetarian"]},"questions":[{"first":"yelp:CaGH0F8oBqkYtV5eW4jAvc","second":"yelp:93mwEOZwN4nefkwQVGUYTO","winner":null}]}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800022,'{"yelp_id":"-ChiOfLittleForking003","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.008,"Barbeque":-0.036,"Breakfast & Brunch":0.018,"Burgers":0.008,"Chinese":0.041,"Coffee & Tea":0.018,"French":0.015,"Greek":0.029,"Indian":-0.039,"Italian":-0.025,"Japanese":0.114,"Korean":0.071,"Mediterranean":0.029,"Mexican":-0.051,"Middle Eastern":-0.037,"Pizza":-0.037,"Seafood":-0.005,"Sushi Bars":0.114,"Thai":-0.027,"Vegan":-0.017,"Vegetarian":-0.017,"Vietnamese":-0.022},"vetoes":["own:bd869ba436"]}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800023,'{}');
CREATE TABLE ratings (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    stars REAL NOT NULL CHECK (stars BETWEEN 1 AND 5),
    day INTEGER NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (server, member, place),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "ratings" VALUES(1456074443980800012,1456074443980800020,'yelp:Fch8qeTjobou3lEEm0thqP',5.0,20460,'Lovely naan, and crème brûlée');
CREATE TABLE seats (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (dinner, member)
);
INSERT INTO "seats" VALUES(6413948972667273,1456074443980800020,'{"member":1456074443980800020,"name":"Ana","happiness":{"yelp:5Uw4lK9nmL0oCchin04hbU":1.1844154596328735,"yelp:dhir_rkB9M9IIvnQ2pwC9e":1.0498807430267334,"yelp:ePMdEBLBptRXfLDsg-TPAh":0.8253287076950073},"owed":0.04363572597503662}');
INSERT INTO "seats" VALUES(6413948972667273,1456074443980800021,'{"member":1456074443980800021,"name":"Ben","happiness":{"yelp:5Uw4lK9nmL0oCchin04hbU":1.2716869115829468,"yelp:dhir_rkB9M9IIvnQ2pwC9e":2.0202081203460693,"yelp:ePMdEBLBptRXfLDsg-TPAh":1.4157147407531738},"owed":-0.04363572597503662}');
INSERT INTO "seats" VALUES(4146492683900481,1456074443980800020,'{"member":1456074443980800020,"name":"Ana","vote":"yelp:VTeahwtBoVJVgv2slIf2K8","happiness":{"yelp:dhir_rkB9M9IIvnQ2pwC9e":1.0498807549476623,"yelp:VTeahwtBoVJVgv2slIf2K8":1.6257087111473083,"yelp:ePMdEBLBptRXfLDsg-TPAh":0.8253287196159362}}');
INSERT INTO "seats" VALUES(4146492683900481,1456074443980800021,'{"member":1456074443980800021,"name":"Ben","happiness":{"yelp:dhir_rkB9M9IIvnQ2pwC9e":2.0202082276344298,"yelp:VTeahwtBoVJVgv2slIf2K8":0.7773253202438355,"yelp:ePMdEBLBptRXfLDsg-TPAh":1.415714728832245}}');
INSERT INTO "seats" VALUES(4146492683900481,1456074443980800022,'{"member":1456074443980800022,"name":"Chi","happiness":{"yelp:dhir_rkB9M9IIvnQ2pwC9e":2.2291290760040283,"yelp:VTeahwtBoVJVgv2slIf2K8":0.7753254175186157,"yelp:ePMdEBLBptRXfLDsg-TPAh":1.2507330179214478}}');
CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    details TEXT NOT NULL DEFAULT '{}',
    left_at REAL
);
INSERT INTO "servers" VALUES(1456074443980800012,'{"area":"demo","centre":[44.182326,-89.902278],"miles":true}',NULL);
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
CREATE TABLE weeklies (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    due_at REAL NOT NULL,
    details TEXT NOT NULL
);
INSERT INTO "weeklies" VALUES(6453440963966960,1456074443980800012,1767801600.0,'{"id":6453440963966960,"server":1456074443980800012,"channel":1456074443980800015,"host":1456074443980800020,"party":{"seats":[{"member":1456074443980800020,"name":"Ana"},{"member":1456074443980800021,"name":"Ben"}]},"wishes":{"at":"2026-01-11T19:00:00","origin":[44.182326,-89.902278]},"due_at":"2026-01-07T16:00:00Z"}');
CREATE INDEX dinners_by_server ON dinners (server);
CREATE INDEX dinners_by_host ON dinners (host);
CREATE INDEX dinners_outings ON dinners (server, meal_at) WHERE went_to IS NOT NULL;
CREATE INDEX dinners_due ON dinners (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX seats_by_member ON seats (member);
COMMIT;
PRAGMA user_version = 1;
